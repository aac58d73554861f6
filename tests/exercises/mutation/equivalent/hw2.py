"""The mutants of homework 2's answers that are still right."""

EQUIVALENT = {
    "hw2.train_until": {
        "only the listed mistakes use this option": [
            "merges_until: merge_steps(words, ties=ties) → merge_steps(words)",
        ],
        "a merge never makes a pair more frequent than the one that it joins": [
            "merges_until: break → continue",
        ],
        "a Counter gives 0 for None, which is below any `min_count`": [
            "notebook train_until: best is None or counts[best] < min_count → "
            "counts[best] < min_count",
        ],
    },
    "hw2.wordpiece_scores": {
        "the two minus signs cancel": [
            "_count_symbols: symbols[symbol] += count → symbols[symbol] -= count",
            "notebook wordpiece_scores: symbols[symbol] += count → symbols[symbol] -= count",
        ],
    },
}
