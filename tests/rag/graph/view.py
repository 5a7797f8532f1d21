from rag.graph.store import open_store


class GraphView:
    """Looks straight at the graph server, past the checks that the product's readers make."""

    def __init__(self, project):
        self.store = open_store(project.pk, 30)

    def column(self, cypher):
        return sorted(row["x"] for row in self.store.read(cypher))

    def names(self, label):
        return self.column(f"MATCH (n:{label}) RETURN n.name AS x")

    def facts(self, relation):
        return self.column(f"MATCH ()-[e:RELATES_TO]->() WHERE e.name = '{relation}' RETURN e.fact AS x")

    def episodes(self):
        rows = self.store.read("MATCH (n:Episodic) RETURN n.uuid AS id, n.content AS text")
        return {row["id"]: row["text"] for row in rows}

    def everything(self):
        """Every node and edge, with a hash of all that it says."""
        nodes = self.column("MATCH (n) WHERE NOT n:Ledger RETURN n.uuid + ' ' + n.digest AS x")
        return nodes + self.column("MATCH ()-[e]->() RETURN e.uuid + ' ' + e.digest AS x")

    def words(self):
        return " ".join(
            self.column("MATCH (n) WHERE NOT n:Ledger RETURN n.name + ' ' + coalesce(n.content, n.summary) AS x")
            + self.column("MATCH ()-[e:RELATES_TO]->() RETURN e.fact AS x")
        )

    def reigns(self):
        """Each fact about who rules, with the years of its start and end."""
        cypher = (
            "MATCH ()-[e:RELATES_TO]->() WHERE e.name = 'RULES' RETURN e.fact AS x, e.valid_at AS a, e.invalid_at AS b"
        )
        return sorted((row["x"], row["a"][:4], row["b"] and row["b"][:4]) for row in self.store.read(cypher))
