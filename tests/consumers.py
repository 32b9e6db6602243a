"""The systems that load an export, each loaded by the very code that docs/exports.md gives.

Each `load_` function takes a folder that holds an export named `lexicon`. It returns a function from a text to what the
system finds in it. Rasa needs another interpreter, so it has `run_rasa` and a stand-in.
"""

import contextlib
import json
import os
import re
import subprocess
from pathlib import Path

import yaml

PAGE = Path(__file__).parents[1] / "docs" / "exports.md"
RASA_PYTHON = os.environ.get("LEXCURATE_RASA_PYTHON")

_RASA_PROGRAM = """
import asyncio, json, pathlib
from rasa.core.agent import Agent
from rasa.model_training import train_nlu

agent = Agent.load(train_nlu("config.yml", "data", "models"))
texts = json.loads(pathlib.Path("texts.json").read_bytes())
messages = [asyncio.run(agent.parse_message(text)) for text in texts]
pathlib.Path("entities.json").write_text(json.dumps([message["entities"] for message in messages]))
"""


def documented_blocks(heading, language):
    """Return the code blocks in one language under a heading of the page."""
    section = PAGE.read_text(encoding="utf-8").split(f"\n### {heading}\n")[1].split("\n##")[0]
    return re.findall(rf"^```{language}\n(.*?)^```$", section, flags=re.M | re.S)


def run_code(code, folder):
    """Run some Python in a folder, and return its variables."""
    variables = {}
    with contextlib.chdir(folder):
        exec(code, variables)
    return variables


def run_documented_code(heading, folder):
    """Run the first block of Python under a heading, and return its variables."""
    return run_code(documented_blocks(heading, "python")[0], folder)


def load_spacy(folder):
    nlp = run_documented_code("spaCy", folder)["nlp"]
    return lambda text: [(span.label_, span.ent_id_) for span in nlp(text).ents]


def load_gate(folder):
    annotate = run_documented_code("GATE", folder)["annotate"]

    def find(text):
        document = annotate(text)
        return [(document[span], span.features.to_dict()) for span in document.annset().with_type("Lookup")]

    return find


def load_hassil(folder, sentences):
    from hassil import recognize

    own_file = {"language": "en", "intents": {"Play": {"data": [{"sentences": sentences}]}}}
    (folder / "sentences.yaml").write_text(yaml.safe_dump(own_file))
    intents = run_documented_code("Home Assistant", folder)["intents"]

    def find(text):
        result = recognize(text, intents)
        return [(slot.name, slot.value, slot.metadata) for slot in result.entities_list] if result else []

    return find


def run_rasa(folder, entity_types, texts, extractor_options=()):
    """Train the real Rasa with the documented pipeline, and return the type and value of each text's entities."""
    data = folder / "data"
    data.mkdir()
    for path in (folder / "lexicon").glob("*.yml"):
        (data / path.name).write_bytes(path.read_bytes())
    examples = "".join(f"- {verb} [{name}x]({name})\n" for name in entity_types for verb in ("play", "find"))
    (data / "own.yml").write_text(yaml.safe_dump({"version": "3.1", "nlu": [{"intent": "play", "examples": examples}]}))
    config = yaml.safe_load(documented_blocks("Rasa", "yaml")[0])
    config["pipeline"][1].update(extractor_options)
    (folder / "config.yml").write_text(yaml.safe_dump(config))
    (folder / "texts.json").write_text(json.dumps(texts))

    environment = os.environ | {"RASA_TELEMETRY_ENABLED": "false", "PYTHONPATH": ""}
    subprocess.run([RASA_PYTHON, "-c", _RASA_PROGRAM], cwd=folder, env=environment, check=True)
    entities = json.loads((folder / "entities.json").read_bytes())
    return [[(entity["entity"], entity["value"]) for entity in of_text] for of_text in entities]


def imitate_rasa(folder, entity_types, texts):
    """Return what `run_rasa` does, by the rules of Rasa's regex extractor and synonym mapper."""
    patterns = []
    synonyms = {}
    for path in sorted((folder / "lexicon").glob("*.yml")):
        for block in yaml.safe_load(path.read_bytes())["nlu"]:
            examples = [line[1:].strip() for line in block["examples"].splitlines()]
            if block.get("regex") in entity_types:
                patterns += [(block["regex"], example) for example in examples]
            if block.get("lookup") in entity_types:
                patterns.append((block["lookup"], "|".join(rf"\b{re.escape(example)}\b" for example in examples)))
            if "synonym" in block:
                synonyms |= {example.lower(): block["synonym"] for example in examples}
                synonyms.setdefault(block["synonym"].lower(), block["synonym"])

    def find(text):
        matches = [(name, found) for name, pattern in patterns for found in re.findall(pattern, text, re.IGNORECASE)]
        return [(name, synonyms.get(found.lower(), found)) for name, found in matches]

    return [find(text) for text in texts]
