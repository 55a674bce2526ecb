#!/usr/bin/env python3
"""Measures `tilebound network` and prints the tables in Markdown. docs/benchmarks.md gives the method."""

import argparse
import json
import sys
import tempfile
from pathlib import Path
from typing import Any

from programs import RunFailed, Usage, measured
from run import heading, machine, row

ROOT = Path(__file__).resolve().parent.parent
LIMIT_SECONDS = 300


def network(program: Path, scratch: Path, *words: str | Path) -> tuple[Usage, dict[str, Any]]:
    usage, output = measured([program, "network", *words, "--threads", "2", "--json"], scratch, LIMIT_SECONDS)
    return usage, json.loads(output)


def chain(layers: int, scratch: Path) -> Path:
    """A chain of GEMMs, in which the same fifty sizes come round again."""
    lines = ["network:", "  version: 1", "  layers:"]
    for i in range(layers):
        sizes = f"{{n: 64, a: {8 * (8 + i % 50)}, b: {8 * (8 + (i + 1) % 50)}}}"
        formula = f"X{i + 1}[n,b] += W{i}[b,a] * X{i}[n,a]"
        lines.append(f'    - {{name: l{i}, einsum: "{formula}", instance: {sizes}}}')
    path = scratch / f"chain-{layers}.yaml"
    path.write_text("\n".join(lines) + "\n")
    return path


def speed(program: Path, scratch: Path, cases: list[tuple[str, list[str | Path]]]) -> None:
    heading("Networks on two threads", "Case", "Layers", "Unfused: seconds", "Fused: seconds", "Peak MB", "Gap",
            "DRAM traffic saved", "EDP saved")
    for name, words in cases:
        alone, _ = network(program, scratch, *words, "--no-fuse")
        fused, result = network(program, scratch, *words)
        before = result["fusion"]["unfused"]
        edp = result["energy_pj"] * result["cycles"] / (before["energy_pj"] * before["cycles"])
        row(name, len(result["layers"]), f"{alone.seconds:.2f}", f"{fused.seconds:.2f}", f"{fused.peak_mb:.0f}",
            f"{result['search']['gap']:.1%}", f"{1 - result['outer_bytes'] / before['outer_bytes']:.0%}",
            f"{1 - edp:.0%}")


def attention_cases() -> list[tuple[str, list[str | Path]]]:
    files: list[str | Path] = [ROOT / "bench/fusion/two-level.yaml", ROOT / "bench/fusion/attention.yaml"]
    return [(f"Attention, {tokens:,} tokens, {mib} MiB",
             [*files, "-D", f"tokens={tokens}", "-D", f"bytes={mib << 20}", "--objective", "energy"])
            for tokens in (4096, 32768) for mib in (1, 8, 32)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=ROOT / "build/bin", help="the folder of the programs")
    parser.add_argument("--resnet18", type=Path, help="an ONNX file")
    parser.add_argument("--mobilenetv2", type=Path, help="an ONNX file")
    parser.add_argument("--llama", type=Path, help="the config.json of Llama-3.1-8B")
    parser.add_argument("--deepseek", type=Path, help="the config.json of DeepSeek-V3")
    options = parser.parse_args()
    program = options.bin.resolve() / "tilebound"

    models: list[tuple[str, str, Path | None, list[str]]]
    models = [("ResNet-18 on eyeriss", "eyeriss", options.resnet18, []),
              ("MobileNetV2 on eyeriss", "eyeriss", options.mobilenetv2, []),
              ("Llama-3.1-8B on tpu, 1,024 tokens", "tpu", options.llama, []),
              ("Llama-3.1-8B on tpu, 32,768 tokens", "tpu", options.llama, ["--context", "32768"]),
              ("DeepSeek-V3 on tpu, decode", "tpu", options.deepseek, ["--phase", "decode"])]
    print(machine())
    try:
        with tempfile.TemporaryDirectory() as folder:
            scratch = Path(folder)
            cases = attention_cases()
            cases += [(name, [design, model.resolve(), *more]) for name, design, model, more in models if model]
            cases += [("A chain of GEMMs on eyeriss", ["eyeriss", chain(layers, scratch)]) for layers in (100, 1000)]
            speed(program, scratch, cases)
    except (RunFailed, OSError) as failure:
        print(f"error: {failure}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
