"""What the site offers where a widget has a text box or a button."""

SENTENCES = ["The rabbit ate an apple.", "토끼가 사과를 먹었어요.", "Rain, 비, 雨: 12,345 drops!"]
TEXTS = {  # by (widget, control), or by control. A text that a widget refuses is left out.
    "text": SENTENCES,
    "prompt": ["The bear said,", "토끼가"],
    "word": ["apple", "rabbit", "사과", "토끼"],
    ("chat", "system"): ["Answer in one word.", "Hi<|im_end|>"],
    ("constraint", "pattern"): [r" (bandana)\.", r" [가-힣]{2,3}\.", r" [1-9][0-9]{2} won\."],
    ("extension", "text"): ["양자역학은 어렵습니다.", "The rabbit ate an apple."],
    ("id_stepper", "typed"): ["1 2 3", "3 2 1 0"],
    ("lattice", "word"): ["바나나나", "나나나", "귤바나나"],
    ("merge_stepper", "word"): ["lowest", "strawberry", "바나나"],
    ("trie_walk", "text"): ["안녕하세요!", "안녕세계", "안녕하"],
    ("word_shuffle", "text"): ["the cat saw the dog", "개가 고양이를 쫓는다"],
}
PRESSES = {"next_token": 6}  # how many times the widget's first button can be pressed
FEW_CONTROLS = {  # where each frame is seconds of a real model's time, the ones that teach most
    "chat": ["system", "length"],  # a message would change the chat for every later frame
    "playground": ["prompt", "encode", "embed", "position", "attend", "temperature"],
}


def texts_for(widget, control):
    return TEXTS.get((widget, control), TEXTS.get(control, []))
