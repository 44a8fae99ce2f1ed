"""Rebuild the files in models/close from xlm-roberta-base and the data.

    python models/scripts/close_reading BINARY DATA WORK

BINARY is a built tsunagari, DATA holds `corpus` and `marked` (see models/README.md), and WORK keeps
a checkpoint after each round, from which a later run resumes.
"""

import argparse
import json
import sys
from pathlib import Path
from random import Random

import calibration
import naming
import torch
import vocabulary
from examples import Maker
from exporting import export
from figures import summary
from fitting import Fitter
from huggingface_hub import hf_hub_download
from network import Network
from quantising import quantise
from recipe import ROUNDS, Data
from safetensors.torch import load_file
from vocabulary import Vocabulary

PRETRAINED = "FacebookAI/xlm-roberta-base"
SHIPPED = Path(__file__).resolve().parents[2] / "close"


def chosen_vocabulary(data: Data, file: Path) -> Vocabulary:
    if not file.exists():
        samples = [
            data.passages(kind) for kind in ("ja published", "en published", "en unmarked", "ja edits")
        ]
        file.write_text(
            json.dumps(vocabulary.choose(Path(hf_hub_download(PRETRAINED, "tokenizer.json")), samples))
        )
    return Vocabulary(json.loads(file.read_text()))


def train(network: Network, data: Data, binary: Path, words: Vocabulary, work: Path) -> None:
    fitter = Fitter(network)
    checkpoints = [work / f"round-{number + 1}.pt" for number in range(len(ROUNDS))]
    done = max((number + 1 for number, file in enumerate(checkpoints) if file.exists()), default=0)
    if done:
        weights, moments, fitter.steps = torch.load(checkpoints[done - 1])
        network.load_state_dict(weights)
        fitter.optimizer.load_state_dict(moments)
    for number in range(done, len(ROUNDS)):
        print(f"Round {number + 1} of {len(ROUNDS)}", file=sys.stderr)
        torch.manual_seed(number)
        rng = Random(number)
        examples = data.examples(number, Maker(binary, words, rng))
        if number == 0:
            fitter.standardise(examples[:24])
        fitter.fit(examples, ROUNDS[number].rates, rng)
        torch.save((network.state_dict(), fitter.optimizer.state_dict(), fitter.steps), work / "partial.pt")
        (work / "partial.pt").replace(checkpoints[number])


def ship(network: Network, data: Data, maker: Maker, folder: Path) -> None:
    samples = data.for_quantising(maker)
    quantise(network.eval(), samples)
    export(network, samples[0], folder)
    maker.vocabulary.tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    thresholds = {}
    for language in ("ja", "en"):
        prose = calibration.read(folder, network.head, data.held_out_prose(language, maker))
        essays = calibration.read(folder, network.head, data.held_out_essays(language, maker))
        print(f"Held out:\n{summary(prose + essays)}", file=sys.stderr)
        thresholds[language] = calibration.thresholds(prose, essays)
    manifest = {"scores": naming.SCORES, "pointers": list(naming.POINTED), "thresholds": thresholds}
    (folder / "manifest.json").write_text(json.dumps(manifest, indent=1) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("binary", "data", "work"):
        parser.add_argument(name, type=Path)
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)
    torch.manual_seed(0)
    data = Data(arguments.data)
    words = chosen_vocabulary(data, arguments.work / "vocabulary.json")
    network = Network(load_file(hf_hub_download(PRETRAINED, "model.safetensors")), words.rows)
    train(network, data, arguments.binary.resolve(), words, arguments.work)
    ship(network, data, Maker(arguments.binary.resolve(), words, Random(0)), SHIPPED)


if __name__ == "__main__":
    main()
