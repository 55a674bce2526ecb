"""Compares the parameters of every shipped family with those of the model that Hugging Face's transformers builds.

Needs `torch` and `transformers`. No weights are made or fetched.
"""
import argparse
import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any, Dict, Iterator, Tuple

import torch  # type: ignore
import transformers  # type: ignore
import yaml  # type: ignore

FAMILIES = Path(__file__).parent.parent / "specs/family"
ENCODERS = {"bert", "roberta", "vit", "t5", "mt5", "whisper"}
MIXTURE = {"enable_moe_block": True, "num_experts": 8, "top_k_experts": 2, "moe_intermediate_size": 77}
# Each type is tried with its defaults, and with these.
VARIANTS: Dict[str, Any] = {
    "llama": [{"attention_bias": True, "mlp_bias": True, "num_key_value_heads": 4, "tie_word_embeddings": True}],
    "qwen2_moe": [{"decoder_sparse_step": 2, "mlp_only_layers": [1], "qkv_bias": False}],
    "deepseek_v2": [{"num_experts_per_tok": 6, "q_lora_rank": None, "attention_bias": True}],
    "gemma4_text": [{**MIXTURE, "attention_k_eq_v": True, "num_global_key_value_heads": 2},
                    {"num_kv_shared_layers": 10, "use_double_wide_mlp": True, "global_head_dim": 384}],
    "nemotron_h": [{"moe_latent_size": 100, "hybrid_override_pattern": "MEM*E-"}],
    "llama4_text": [{"interleave_moe_layer_step": 2}],
    "glm4_moe": [{"use_qk_norm": True, "attention_bias": True, "head_dim": 128}],
    "falcon": [{"new_decoder_architecture": True, "num_kv_heads": 1},
               {"multi_query": False, "parallel_attn": False, "bias": True}],
    "opt": [{"word_embed_proj_dim": 512, "do_layer_norm_before": False}],
    "cohere": [{"use_qk_norm": True}],
    "phi": [{"qk_layernorm": True}],
    "stablelm": [{"use_qkv_bias": True, "qk_layernorm": True, "use_parallel_residual": True}],
    "t5": [{"feed_forward_proj": "gated-gelu", "num_decoder_layers": 3}],
}


def configs() -> Iterator[Tuple[str, Dict[str, Any]]]:
    for file in sorted(FAMILIES.glob("*.yaml")):
        for kind in yaml.safe_load(file.read_text())["family"].get("types", {}):
            known = transformers.CONFIG_MAPPING[kind] if kind in transformers.CONFIG_MAPPING else None
            if known is None or "text_config" in known.sub_configs:
                continue
            for keys in ([] if kind == "deepseek_v2" else [{}]) + VARIANTS.get(kind, []):
                yield kind, keys


def parameters(kind: str, config: Any) -> int:
    with torch.device("meta"):
        if kind in ENCODERS or type(config) not in transformers.MODEL_FOR_CAUSAL_LM_MAPPING:
            model = transformers.AutoModel.from_config(config)
            tied = kind in ENCODERS or getattr(config, "tie_word_embeddings", False)
            head = 0 if tied else config.vocab_size * config.hidden_size
        else:
            model, head = transformers.AutoModelForCausalLM.from_config(config), 0
    return int(sum(each.numel() for each in model.parameters()) + head)


def counted(program: str, config: Dict[str, Any]) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "config.json"
        file.write_text(json.dumps(config))
        done = subprocess.run([program, "network", "tpu", str(file), "--context", "2", "--phase", "prefill",
                               "--no-fuse",
                               "--time-limit", "0.01", "--json"], capture_output=True, text=True, check=False)
    return json.loads(done.stdout)["parameters"] if done.returncode == 0 else done.stderr


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tilebound", default="build/bin/tilebound")
    program = parser.parse_args().tilebound
    tried = wrong = 0
    for kind, keys in configs():
        config = transformers.CONFIG_MAPPING[kind](**keys)
        wanted = parameters(kind, config)
        # As a user would write it, and as the library saves it.
        for written in ({"model_type": kind, **keys}, json.loads(config.to_json_string())):
            got = counted(program, written)
            tried += 1
            if got != wanted:
                wrong += 1
                print(kind, keys, "has", wanted, "parameters, not", got)
    print(f"{tried - wrong} of {tried} configs agree exactly")


if __name__ == "__main__":
    main()
