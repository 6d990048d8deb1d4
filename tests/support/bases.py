"""The builders and base images of an engine, for tests that work below the command line."""

from builder.bases.provider import BaseProvider
from builder.engine.builders import Builders
from builder.network.settings import discover


def base_provider(engine, scratch):
    return BaseProvider(Builders(engine, discover(), scratch, print), print)
