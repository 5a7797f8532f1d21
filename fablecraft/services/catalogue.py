from fablecraft.services.postgres import Postgres
from fablecraft.services.redis_servers import FalkorDB, Valkey

DATABASE, QUEUE, GRAPH = Postgres(), Valkey(), FalkorDB()
SERVICES = {service.name: service for service in (DATABASE, QUEUE, GRAPH)}
