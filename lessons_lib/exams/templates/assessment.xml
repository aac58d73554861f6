<?xml version="1.0" encoding="UTF-8"?>
{% macro material(text, inline=False) %}
<material><mattext texttype="text/html">{{ text | markup(inline=inline) }}</mattext></material>
{% endmacro %}
{% macro field(label, entry) %}
<qtimetadatafield><fieldlabel>{{ label }}</fieldlabel><fieldentry>{{ entry }}</fieldentry></qtimetadatafield>
{% endmacro %}
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="{{ ident }}" title="{{ words.title }}">
<qtimetadata>{{ field("cc_maxattempts", 1) }}</qtimetadata>
<section ident="root_section">
{% for id, items in bank.items() %}
{% set group = ident ~ "_" ~ loop.index %}
<section ident="{{ group }}" title="{{ id }}">
<selection_ordering><selection>
<selection_number>1</selection_number>
<selection_extension><points_per_item>1</points_per_item></selection_extension>
</selection></selection_ordering>
{% for item in items %}
<item ident="{{ group }}_{{ loop.index }}" title="{{ id }}">
<itemmetadata><qtimetadata>
{{ field("question_type", "multiple_choice_question") }}{{ field("points_possible", 1) }}
</qtimetadata></itemmetadata>
<presentation>
{{ material(item.draw.wording) }}
<response_lid ident="response1" rcardinality="Single"><render_choice>
{% for option in item.options %}
<response_label ident="{{ loop.index }}">{{ material(option, inline=True) }}</response_label>
{% endfor %}
</render_choice></response_lid>
</presentation>
<resprocessing>
<outcomes><decvar varname="SCORE" vartype="Decimal" minvalue="0" maxvalue="100"/></outcomes>
<respcondition continue="Yes">
<conditionvar><other/></conditionvar>
<displayfeedback feedbacktype="Response" linkrefid="general_fb"/>
</respcondition>
{% for option in item.options %}
{% if option != item.draw.answer %}
<respcondition continue="Yes">
<conditionvar><varequal respident="response1">{{ loop.index }}</varequal></conditionvar>
<displayfeedback feedbacktype="Response" linkrefid="{{ loop.index }}_fb"/>
</respcondition>
{% endif %}
{% endfor %}
<respcondition continue="No">
<conditionvar><varequal respident="response1">{{ item.options.index(item.draw.answer) + 1 }}</varequal></conditionvar>
<setvar action="Set" varname="SCORE">100</setvar>
</respcondition>
</resprocessing>
<itemfeedback ident="general_fb"><flow_mat>{{ material(item.draw.working) }}</flow_mat></itemfeedback>
{% for option in item.options %}
{% if option != item.draw.answer %}
<itemfeedback ident="{{ loop.index }}_fb"><flow_mat>{{ material(item.draw.wrong[option]) }}</flow_mat></itemfeedback>
{% endif %}
{% endfor %}
</item>
{% endfor %}
</section>
{% endfor %}
</section>
</assessment>
</questestinterop>
