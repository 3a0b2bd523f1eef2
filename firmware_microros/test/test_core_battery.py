"""The battery's level on the real C. It is read once a second."""

import pytest

from ainekio_msgs.msg import BodyStatus
from stepped_body import SteppedBody

UNKNOWN, ABSENT = BodyStatus.BATTERY_UNKNOWN, BodyStatus.BATTERY_ABSENT
OK, LOW = BodyStatus.BATTERY_OK, BodyStatus.BATTERY_LOW


@pytest.mark.parametrize(
    ("readings_mv", "level"),
    [
        ([-1], UNKNOWN),
        ([100], ABSENT),
        ([7000], OK),
        ([6999], LOW),
        ([7900, 6500, 6500, 7900, 6500, 6500], OK),
        ([7900, 6500, 6500, 6500], LOW),
        ([6900, 7199, 7199, 7199], LOW),
        ([6900, 7200, 7200, 7200], OK),
        ([7900, 0, 0, 0], LOW),
        ([0, 7900, 7900, 7900], OK),
        ([7900, -1, -1, -1], UNKNOWN),
    ],
)
def test_the_level_follows_lasting_readings_with_hysteresis(readings_mv, level):
    body = SteppedBody()
    for body.battery_mv in readings_mv:
        body.now_us += 1_000_000
        status = body.status()
    assert (status.battery, status.battery_mv) == (level, max(readings_mv[-1], 0))
