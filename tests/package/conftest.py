"""These tests start from a clone of the last commit, as a user would."""

import pytest

from support.programs import SOURCE, run


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    if not (SOURCE / ".git").exists():
        pytest.skip("this is not a git checkout")
    folder = tmp_path_factory.mktemp("clone")
    # Under sudo, git would refuse to read another user's checkout.
    (folder / "gitconfig").write_text("[safe]\ndirectory = *\n")
    run("git", "clone", "--quiet", SOURCE.as_uri(), folder / "mailvane",
        env={"GIT_CONFIG_GLOBAL": str(folder / "gitconfig")})
    return folder / "mailvane"
