"""The mutants of lesson 02's answers that are still right."""

EQUIVALENT = {
    "02.find_id": {
        "after one missing branch the path is too short, whatever follows": [
            "walk: break → continue",
        ],
    },
    "02.count_nodes": {
        "a slice past the end is the whole token again": [
            "beginnings: len(token) + 1 → len(token) + 2",
        ],
    },
}
