"""Fine-tunes a pretrained encoder on the labels, and has it judge the unlabelled tests.

Usage: python training/teacher.py TESTS.jsonl > TAUGHT.jsonl
It needs torch and transformers, and fetches the encoder from Hugging Face.
"""

import json
import random
import sys

import torch
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
LAYERS = 4
TOKENS = 56
EPOCHS = 2
BATCH = 32
RATE = 1.5e-4
HEAD_RATE = 2e-3
# The target for a label that is not clear.
UNCLEAR = 0.85
# The teacher never sees these folds, so that its pupil can be measured on them.
LEFT_OUT = (0, 1)


class Teacher(torch.nn.Module):
    def __init__(self, section_count):
        super().__init__()
        # Dropout would take a third of a CPU's time.
        self.encoder = AutoModel.from_pretrained(
            ENCODER, num_hidden_layers=LAYERS, hidden_dropout_prob=0, attention_probs_dropout_prob=0
        )
        self.encoder.embeddings.word_embeddings.requires_grad_(False)
        self.head = torch.nn.Linear(self.encoder.config.hidden_size, 1 + section_count)

    def forward(self, tests):
        """The log odds of a security test, then a score for each section."""
        ids = torch.nn.utils.rnn.pad_sequence([torch.tensor(test["ids"]) for test in tests], batch_first=True)
        mask = (ids > 0).float()
        states = self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state
        return self.head((states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True))


def batches(tests):
    """Tests of like length go together, which spares padding."""
    ordered = sorted(tests, key=lambda test: (len(test["ids"]), random.random()))
    return [ordered[at : at + BATCH] for at in range(0, len(ordered), BATCH)]


def loss_of(scores, labels, sections):
    certainty = [1 if label["clear"] else UNCLEAR for label in labels]
    security = torch.tensor([c if label["security"] else 1 - c for c, label in zip(certainty, labels)]).float()
    section = torch.tensor([sections.index(label["section"]) if "section" in label else -100 for label in labels])
    placing = functional.cross_entropy(scores[:, 1:], section, reduction="sum") / len(labels)
    return functional.binary_cross_entropy_with_logits(scores[:, 0], security) + 0.5 * placing


def train(teacher, tests, sections):
    steps = [batch for _ in range(EPOCHS) for each in [batches(tests)] for batch in random.sample(each, len(each))]
    groups = [{"params": teacher.encoder.parameters()}, {"params": teacher.head.parameters(), "lr": HEAD_RATE}]
    optimiser = torch.optim.AdamW(groups, lr=RATE, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: min((step + 1) / 100, 1 - step / len(steps)))
    for step, batch in enumerate(steps):
        loss = loss_of(teacher(batch), [test["label"] for test in batch], sections)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(teacher.parameters(), 1)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        if step % 50 == 0:
            print(f"Step {step} of {len(steps)}: {loss.item():.3f}", file=sys.stderr)


@torch.inference_mode()
def judge(teacher, tests, sections):
    for batch in batches(tests):
        for test, scores in zip(batch, teacher(batch)):
            chances, places = scores[1:].softmax(0).topk(5)
            likeliest = {sections[at]: round(chance, 3) for at, chance in zip(places.tolist(), chances.tolist())}
            place = {key: test[key] for key in ("repo", "file", "line")}
            print(json.dumps({**place, "logOdds": round(scores[0].item(), 2), "sections": likeliest}))


def main(path):
    random.seed(1)
    torch.manual_seed(1)
    with open(path, encoding="utf-8") as lines:
        tests = [json.loads(line) for line in lines]
    tokenised = AutoTokenizer.from_pretrained(ENCODER)([test["text"] for test in tests], truncation=True, max_length=TOKENS)
    for test, ids in zip(tests, tokenised["input_ids"]):
        test["ids"] = ids
    labelled = [test for test in tests if "label" in test]
    sections = sorted({test["label"]["section"] for test in labelled if "section" in test["label"]})
    teacher = Teacher(len(sections))
    train(teacher, [test for test in labelled if test["fold"] not in LEFT_OUT], sections)
    judge(teacher, [test for test in tests if "label" not in test], sections)


if __name__ == "__main__":
    main(sys.argv[1])
