from tests.clients.conftest import client, service, shared_service

__all__ = ["client", "service", "shared_service"]
