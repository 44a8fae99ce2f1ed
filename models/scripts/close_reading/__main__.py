"""Rebuild the files in models/close from xlm-roberta-base and the data.

    python models/scripts/close_reading BINARY DATA WORK [--resume]

BINARY is a built tsunagari, DATA holds `corpus` and `marked` (see models/README.md), and WORK keeps
a checkpoint after each round, from which a later run resumes.
"""

import argparse
import json
import shutil
import sys
from pathlib import Path
from random import Random

import calibration
import naming
import shipping
import torch
import vocabulary
from encoder import Weights
from examples import Maker
from figures import summary
from fitting import Fitter
from huggingface_hub import hf_hub_download
from network import Network
from product import describe
from pruning import prune
from quantising import quantised
from recipe import PRUNING_WINDOWS, QUANTISING_WINDOWS, ROUNDS, STAGES, Data, Stage
from safetensors.torch import load_file
from tutor import Tutor
from vocabulary import Vocabulary

PRETRAINED = "FacebookAI/xlm-roberta-base"
SHIPPED = Path(__file__).resolve().parents[2] / "close"
# Enough to meet every common connective.
TUTOR_PASSAGES = 600


def pretrained() -> Weights:
    weights: Weights = load_file(hf_hub_download(PRETRAINED, "model.safetensors"))
    return weights


def chosen_vocabulary(data: Data, file: Path) -> Vocabulary:
    if not file.exists():
        samples = [
            data.passages(kind) for kind in ("ja published", "en published", "en unmarked", "ja edits")
        ]
        file.write_text(
            json.dumps(vocabulary.choose(Path(hf_hub_download(PRETRAINED, "tokenizer.json")), samples))
        )
    return Vocabulary(json.loads(file.read_text()))


def train(network: Network, stage: Stage, data: Data, maker: Maker, work: Path) -> None:
    fitter, numbers = Fitter(network, stage.manner), stage.rounds
    checkpoints = {number: work / f"round-{number + 1}.pt" for number in numbers}
    done = [number for number, file in checkpoints.items() if file.exists()]
    if done:
        weights, moments, fitter.steps = torch.load(checkpoints[done[-1]])
        network.load_state_dict(weights)
        fitter.optimizer.load_state_dict(moments)
    sample = describe(maker.binary, Random(0).sample(data.passages("ja published"), TUTOR_PASSAGES))
    tutor = Tutor(pretrained(), maker.vocabulary, [row for rows in sample for row in rows])
    for number in numbers[len(done) :]:
        print(f"Round {number + 1} of {len(ROUNDS)}", file=sys.stderr)
        torch.manual_seed(number)
        maker.rng.seed(number)
        examples = data.examples(number, maker)
        if number == 0:
            fitter.standardise(examples[:24])
        if ROUNDS[number].tutored:
            tutor.advise([one for one in examples if one.language == "ja" and not one.jumbled])
        fitter.fit(examples, ROUNDS[number].rates, maker.rng)
        torch.save((network.state_dict(), fitter.optimizer.state_dict(), fitter.steps), work / "partial.pt")
        (work / "partial.pt").replace(checkpoints[number])


def ship(network: Network, data: Data, maker: Maker, stage: int, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    maker.rng.seed(0)
    samples = data.sample(QUANTISING_WINDOWS, maker)
    lower, upper = (quantised(network, half, samples) for half in ("lower", "upper"))
    shipping.write_encoder(lower, upper, folder)
    witness = maker.of_marked(data.passages("ja written")[:1], 0.0)[0]
    shipping.write_witness(network.eval(), witness, folder)
    shipping.write_head(network, witness, folder)
    shipping.write_checksums(folder)
    # Thresholds are set on the weights as they were rounded.
    shipping.restore(network, folder)
    maker.vocabulary.tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    thresholds = {}
    for language in ("ja", "en"):
        prose = calibration.read(network, data.held_out_prose(language, maker))
        essays = calibration.read(network, data.held_out_essays(language, maker))
        print(f"Held out:\n{summary(prose + essays)}", file=sys.stderr)
        thresholds[language] = calibration.thresholds(language, prose, essays)
    manifest = {"stage": stage, "scores": naming.SCORES, "pointers": list(naming.POINTED)}
    manifest["thresholds"] = thresholds
    (folder / "manifest.json").write_text(json.dumps(manifest, indent=1) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("binary", "data", "work"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--resume", action="store_true", help="go on from the files in models/close")
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)
    torch.manual_seed(0)
    data = Data(arguments.data)
    words = chosen_vocabulary(data, arguments.work / "vocabulary.json")
    maker = Maker(arguments.binary.resolve(), words, Random(0))
    done = json.loads((SHIPPED / "manifest.json").read_text())["stage"] if arguments.resume else 0
    latest = SHIPPED
    for number, stage in enumerate(STAGES[done:], done + 1):
        folder = arguments.work / f"stage-{number}"
        if not (folder / "manifest.json").exists():
            network = Network(pretrained(), words.rows)
            if number > 1:
                shipping.restore(network, latest)
            if stage.units:
                maker.rng.seed(0)
                prune(network, stage.units, data.sample(PRUNING_WINDOWS, maker))
            train(network, stage, data, maker, arguments.work)
            ship(network, data, maker, number, folder)
        latest = folder
    if latest != SHIPPED:
        shutil.copytree(latest, SHIPPED, dirs_exist_ok=True)


if __name__ == "__main__":
    main()
