"""Trains a model for a few steps with a pickled reward function, and prints TRL's own log."""

# ruff: noqa: T201 - what it prints is what the test reads

import json
import pickle
import sys

from datasets import Dataset
from trl import GRPOConfig, GRPOTrainer

from venire_client.integrations.rewards import trl_reward

model, *questions = sys.argv[1:]
rows = [{"prompt": [{"role": "user", "content": q}], "docs": ["THE-SOURCE"]} for q in questions]
reward = trl_reward(together=True, criteria="The answer is true.", context_column="docs")
trainer = GRPOTrainer(
    model=model,
    reward_funcs=[pickle.loads(pickle.dumps(reward))],
    train_dataset=Dataset.from_list(rows),
    args=GRPOConfig(
        output_dir="trained",
        max_steps=len(rows),
        shuffle_dataset=False,
        num_generations=8,
        per_device_train_batch_size=8,
        max_completion_length=8,
        logging_steps=1,
        save_strategy="no",
        report_to="none",
        use_cpu=True,
        bf16=False,
        gradient_checkpointing=False,
    ),
)
trainer.train()
print("\n" + json.dumps([step for step in trainer.state.log_history if "loss" in step]))
