"""The mutants of homework 4's answers that are still right."""

EQUIVALENT = {
    "hw4.sample_top_k": {
        "`u` is never on a border": [
            "_hit: _ends(weights) <= u → _ends(weights) < u",
            "notebook sample_top_k: np.searchsorted(ends, u, side='right') → "
            "np.searchsorted(ends, u)",
        ],
    },
    "hw4.typical_probs": {
        "the entropy changes its sign too, so the distances stay": [
            "_surprise: -np.log(np.maximum(probs, np.finfo(float).tiny)) → "
            "np.log(np.maximum(probs, np.finfo(float).tiny))",
            "notebook typical_probs: -np.log(probs[possible]) → np.log(probs[possible])",
        ],
        "no total is exactly `mass`": [
            "_typical_ids: np.cumsum(probs[order]) < mass → np.cumsum(probs[order]) <= mass",
            "notebook typical_probs: np.cumsum(probs[order]) < mass → "
            "np.cumsum(probs[order]) <= mass",
        ],
    },
    "hw4.beam_search": {
        "every score moves by the same amount": [
            "_rounds: 0.0 → 1.0",
            "_rounds: 0.0 → -1.0",
            "notebook beam_search: (0.0, []) → (1.0, [])",
            "notebook beam_search: (0.0, []) → (-1.0, [])",
        ],
        "only the listed mistakes use this option": [
            "_rounds: if keep_finished: → if True:",
            "_rounds: candidates or beam → candidates",
        ],
        "this cut only saves work, as the next one is stricter": [
            "notebook beam_search: :width → :",
            "notebook beam_search: :width → :width + 1",
        ],
    },
}
