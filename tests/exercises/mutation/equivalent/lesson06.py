"""The mutants of lesson 06's answers that are still right."""


def with_temperature(probs, temperature):
    powers = (probs / probs.max()) ** (1 / temperature)
    return powers / powers.sum()


def nucleus(probs, p):
    kept, total = [], 0
    for i in sorted(range(len(probs)), key=lambda i: -probs[i]):
        kept.append(i)
        total += probs[i]
        if total >= p - 1e-7:
            break
    return kept


EQUIVALENT = {
    "06.next_word_probs": {
        "only the listed mistakes give a total": [
            "_shares: total or counts.total() → counts.total()",
        ],
    },
    "06.nucleus": {
        "the ids may come in any order": [
            "_likeliest: sorted(np.argsort(-probs, kind='stable')[:count].tolist()) → "
            "np.argsort(-probs, kind='stable')[:count].tolist()",
        ],
        "only rounding could tell a total from exactly p - 1e-7": [
            "_nucleus: _running_totals(probs) < p - 1e-07 → _running_totals(probs) <= p - 1e-07",
        ],
        "only rounding decides whether a total is exactly p - 1e-7": [
            "plain nucleus: total >= p - 1e-07 → total > p - 1e-07",
        ],
    },
}
