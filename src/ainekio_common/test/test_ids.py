import pytest

from ainekio_common.causes import Refusal
from ainekio_common.ids import RecentIds, check_id


@pytest.mark.parametrize("text", ["", "x" * 65, "caf\xe9", "a\nb", "a\0b"])
def test_an_id_that_the_link_cannot_carry_is_refused(text):
    with pytest.raises(Refusal, match="1 to 64"):
        check_id(text)


def test_recent_ids_are_known_and_their_memory_is_bounded():
    ids = RecentIds()
    assert all(ids.add(str(number)) for number in range(5000))
    assert not ids.add("4999")
    assert ids.add("0")
