"""pytest-asyncio's settings. In pyproject.toml, a pytest without that plugin would warn of them when it runs a case."""


def pytest_addoption(parser):
    parser.addini("asyncio_mode", "pytest-asyncio's mode", default="auto")
    parser.addini("asyncio_default_fixture_loop_scope", "pytest-asyncio's scope", default="function")
