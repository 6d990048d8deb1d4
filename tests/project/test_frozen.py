import dataclasses

import pytest

from builder import frozen


@pytest.mark.parametrize("slots", [False, True])
@pytest.mark.parametrize("dataclass", [dataclasses.dataclass, frozen.dataclass])
def test_it_behaves_as_the_standard_one(dataclass, slots):
    def make(**options):
        @dataclass(frozen=True, slots=slots, **options)
        class Login:
            user: str
            password: str = dataclasses.field(default="", repr=False)
            line: int = dataclasses.field(default=0, compare=False)

        return Login

    login = make()
    one = login("me", "secret", 1)
    assert len({one, dataclasses.replace(one, line=2)}) == 1
    assert one not in (login("me", "other", 1), make()("me", "secret", 1), ("me", "secret"))
    assert repr(one).endswith("Login(user='me', line=1)")
    assert "user" not in repr(make(repr=False)("me"))
    with pytest.raises(dataclasses.FrozenInstanceError):
        one.user = "you"
