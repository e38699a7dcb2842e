"""The settings that make the most of a budget of minutes."""

from typing import Any

from azrun.settings import StudySettings

# From so many core-minutes on. A larger network and a deeper search learn later, and go further.
SETTINGS_BY_MINUTES: dict[float, dict[str, Any]] = {
    0: {},
    4: {
        "training": {"largest_generation": 40_000},
        "self_play": {"simulations": 24, "considered_moves": 10, "td_lambda": 0.93},
        "learner": {"batch": 512, "rate": 1.2e-3, "window_limit": 1_000_000},
    },
    6: {
        "training": {"largest_generation": 50_000},
        "network": {"width": 256},
        "self_play": {"simulations": 32, "considered_moves": 12, "td_lambda": 0.92},
        "learner": {"batch": 512, "rate": 1.2e-3, "window_limit": 1_000_000},
    },
    30: {
        "training": {"largest_generation": 100_000},
        "network": {"width": 512},
        "self_play": {
            "first_simulations": 24,
            "simulations": 96,
            "considered_moves": 16,
            "td_lambda": 0.92,
        },
        "learner": {"batch": 1024, "rate": 1e-3, "reuse": 3, "window_limit": 3_000_000},
    },
}


def suited(core_minutes: float) -> StudySettings:
    reached = max(least for least in SETTINGS_BY_MINUTES if least <= core_minutes)
    return StudySettings.model_validate(SETTINGS_BY_MINUTES[reached])
