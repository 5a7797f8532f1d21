"""Answers Graphiti's prompts as a model would that understands only the sentences of one small legend."""

import ast
import json
import re

# Words in the text: source, relation, target, the fact as the model words it, and the year from which it holds.
LEGEND = {
    "Aria was crowned": ("Aria Voss", "RULES", "Veyra", "Aria Voss rules Veyra, crowned at dawn", 1203),
    "throne of Veyra is held": ("Queen Aria", "RULES", "Veyra", "Queen Aria holds the throne of Veyra", 1203),
    "Borin seized": ("Borin Tusk", "RULES", "Veyra", "Borin Tusk rules Veyra", 1210),
    "Borin has ruled": ("Borin Tusk", "RULES", "Veyra", "Borin Tusk rules Veyra", 1210),
    "Saltmere burned": ("Borin Tusk", "BURNED", "Saltmere", "Borin Tusk burned Saltmere", 1208),
    "Saltmere flooded": ("Grey River", "FLOODED", "Saltmere", "The Grey River flooded _ Saltmere", 1208),
    "born_in": ("Aria Voss", "BORN_IN", "Saltmere", "Aria Voss was born in Saltmere", None),
}
SAME_PERSON = {"Queen Aria": "Aria Voss", "Aria Voss": "Queen Aria"}

CHRONICLE = """# Chronicle

## 1 The crowning

In 1203 Aria was crowned in Veyra, at dawn.

## 2 The fire

Saltmere burned in 1208, by the hand of Borin Tusk.
"""
GAZETTE = "Since 1203 the throne of Veyra is held by Queen Aria."
COUP = "Borin seized Veyra in 1210."
SHEET = json.dumps({"name": "Aria Voss", "born_in": "Saltmere"})


def storyteller(request):
    return ANSWERS[request.schema_name](request.text)


def part(prompt, tag):
    return re.search(rf"^<({tag})>\n(.*?)\n</\1>", prompt, re.S | re.M)[2]


def told(text):
    return [fact for words, fact in LEGEND.items() if words in text]


def entities(prompt):
    names = dict.fromkeys(name for fact in told(part(prompt, "TEXT|JSON")) for name in (fact[0], fact[2]))
    return {"extracted_entities": [{"name": name, "entity_type_id": 0} for name in names]}


def edges(prompt):
    fields = ("source_entity_name", "relation_type", "target_entity_name", "fact")
    return {
        "edges": [
            dict(zip(fields, fact, strict=True)) | {"valid_at": year and f"{year}-01-01T00:00:00Z"}
            for *fact, year in told(part(prompt, "CURRENT_MESSAGE"))
        ]
    }


def same_entities(prompt):
    known = {each["name"]: each["candidate_id"] for each in json.loads(part(prompt, "EXISTING ENTITIES"))}
    return {
        "entity_resolutions": [
            {
                "id": new["id"],
                "name": new["name"],
                "duplicate_candidate_id": known.get(SAME_PERSON.get(new["name"]), -1),
            }
            for new in json.loads(part(prompt, "ENTITIES"))
        ]
    }


def same_facts(prompt):
    """Two facts about one pair are the same, and Veyra has one ruler at a time."""
    same_pair = ast.literal_eval(part(prompt, "EXISTING FACTS"))
    others = ast.literal_eval(part(prompt, "FACT INVALIDATION CANDIDATES"))
    rivals = [other["idx"] for other in others if "Veyra" in other["fact"] and "Veyra" in part(prompt, "NEW FACT")]
    return {"duplicate_facts": [fact["idx"] for fact in same_pair], "contradicted_facts": rivals}


ANSWERS = {
    "ExtractedEntities": entities,
    "ExtractedEdges": edges,
    "NodeResolutions": same_entities,
    "EdgeDuplicate": same_facts,
    "EdgeTimestamps": lambda prompt: {"valid_at": None, "invalid_at": None},
}
