"""How the configs of Llama and Qwen spell their RoPE."""

from lessons_lib._language import for_later, tr
from lessons_lib.models._loading.config import Config
from lessons_lib.models.llama import Rotation
from lessons_lib.positions import pair_speeds, scaling_plain

_TRAINED_LENGTH = "original_max_position_embeddings"
_ROPE_KEYS = {"rope_type", "type", "rope_theta", "factor", "partial_rotary_factor", _TRAINED_LENGTH}
_FURTHER_ROPE_KEYS = {
    "default": set(),
    "linear": set(),
    "llama3": {"low_freq_factor", "high_freq_factor"},
    "yarn": {"beta_slow", "beta_fast", "truncate", "attention_factor", "mscale", "mscale_all_dim"},
}


def read_rotation(config: Config, head_dim: int) -> Rotation:
    """transformers 4 writes `rope_theta` and `rope_scaling`; 5 writes both in `rope_parameters`."""
    config.choice("rope_interleaved", False)
    config.choice("partial_rotary_factor", 1.0)
    key = "rope_scaling" if config.get("rope_scaling") else "rope_parameters"
    settings = Config(config.get(key, {}), tr("{key} of {origin}", key=key, origin=config.origin))
    settings.choice("partial_rotary_factor", 1.0)
    type_key = "rope_type" if settings.get("rope_type") else "type"
    kind = settings.choice(type_key, *_FURTHER_ROPE_KEYS)
    for unknown in settings.values.keys() - _ROPE_KEYS - _FURTHER_ROPE_KEYS[kind]:
        settings.choice(unknown, None)

    base = settings.positive("rope_theta", config.positive("rope_theta", 10_000))
    speeds, length = pair_speeds(head_dim, base), config.size("max_position_embeddings", 2048)
    if kind == "default":
        return Rotation(base, speeds, length)
    if kind == "linear":
        slowed = scaling_plain.interpolated_speeds(speeds, settings.positive("factor"))
        return Rotation(base, slowed, length)

    trained = config.size(_TRAINED_LENGTH, settings.size(_TRAINED_LENGTH, length))
    if kind == "llama3":
        factor, ramp = (
            settings.positive("factor"),
            _ramp(settings, "low_freq_factor", "high_freq_factor"),
        )
        return Rotation(base, scaling_plain.llama3_speeds(speeds, factor, trained, **ramp), length)

    if head_dim < 4 or base <= 1:
        message = for_later("yarn in {origin} needs head_dim above 2 and rope_theta above 1")
        raise ValueError(tr(message, origin=settings.origin))
    factor = settings.positive("factor", length / trained if "factor" in settings.values else None)
    slowed = scaling_plain.yarn_speeds(
        speeds,
        factor,
        trained,
        **_ramp(settings, "beta_slow", "beta_fast", 1, 32),
        whole_pairs=settings.choice("truncate", True, False, None),
    )
    # Qwen tells its users to add YaRN to a config, and to leave max_position_embeddings as it is.
    length = max(length, int(min(factor * trained, 2**63)))
    return Rotation(base, slowed, length, _attention_factor(settings, factor))


def _ramp(
    settings: Config,
    few_key: str,
    many_key: str,
    few: float | None = None,
    many: float | None = None,
) -> dict[str, float]:
    few, many = settings.positive(few_key, few), settings.positive(many_key, many)
    if few >= many:
        message = for_later("{many_key} in {origin} must be above {few_key}, {few:g}, not {many:g}")
        raise ValueError(
            tr(
                message,
                many_key=many_key,
                origin=settings.origin,
                few_key=few_key,
                few=few,
                many=many,
            )
        )
    return {"few": few, "many": many}


def _attention_factor(settings: Config, factor: float) -> float:
    usual = scaling_plain.yarn_attention_factor(factor)
    if settings.get("mscale") and settings.get("mscale_all_dim"):  # DeepSeek's two weights
        growth = usual - 1
        above, below = settings.positive("mscale"), settings.positive("mscale_all_dim")
        usual = (1 + above * growth) / (1 + below * growth)
    return settings.positive("attention_factor", usual)
