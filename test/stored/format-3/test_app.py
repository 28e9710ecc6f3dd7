import pytest


@pytest.mark.parametrize("role", ["guest", "viewer"])
@pytest.mark.security
@pytest.mark.access_control
def test_unauthorized_role_is_forbidden(client, role):
    assert client(role).delete("/notes/1").status_code == 403
