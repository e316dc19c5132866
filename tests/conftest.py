import gc
import os
from contextlib import ExitStack
from pathlib import Path

import pytest

from config.services.provide import provide
from participants.errors import HalewiseError
from tests.factories import ParticipantFactory


def pytest_sessionstart(session):
    """Starts a PostgreSQL and a Valkey in the throw-away home, unless DATABASE_URL and REDIS_URL name others."""
    # Processes that tests start run the product, not its test settings.
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    services = ExitStack()
    session.config.add_cleanup(services.close)
    try:
        services.enter_context(provide(("database", "redis"), migrate=False, durable=False))
    except HalewiseError as error:
        pytest.exit(str(error), returncode=1)


def pytest_collection_finish(session):
    """What has been imported by now lives to the end, so the collector need not look at it again."""
    gc.freeze()
    gc.set_threshold(20_000, 20, 20)


@pytest.fixture
def participant(db):
    return ParticipantFactory()


@pytest.fixture
def stranger(db):
    return ParticipantFactory()


@pytest.fixture(scope="session")
def shared_data():
    """Real exports and public benchmarks, which are kept beside the project."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("../shared is absent")
    return folder
