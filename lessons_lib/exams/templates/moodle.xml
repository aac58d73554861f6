<?xml version="1.0" encoding="UTF-8"?>
<quiz>
{% for id, items in bank.items() %}
<question type="category"><category><text>$course$/top/{{ words.title }}/{{ id }}</text></category></question>
{% for item in items %}
<question type="multichoice">
<name><text>{{ id }} ({{ loop.index }})</text></name>
<questiontext format="html"><text>{{ item.draw.wording | markup }}</text></questiontext>
<generalfeedback format="html"><text>{{ item.draw.working | markup }}</text></generalfeedback>
<defaultgrade>1</defaultgrade>
<single>true</single>
<shuffleanswers>true</shuffleanswers>
<answernumbering>ABCD</answernumbering>
{% for option in item.options %}
<answer fraction="{{ 100 if option == item.draw.answer else 0 }}" format="html">
<text>{{ option | markup(inline=True) }}</text>
<feedback format="html"><text>{{ item.draw.wrong.get(option, "") | markup }}</text></feedback>
</answer>
{% endfor %}
</question>
{% endfor %}
{% endfor %}
</quiz>
