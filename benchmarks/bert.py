"""Runs in the peers' own environment: multilingual BERT's vector for each token of a text."""

from time import perf_counter

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer, logging

NAME, LAYERS = "google-bert/bert-base-multilingual-cased", (4, 8)


def vectors(sentences):
    """Give the seconds taken, and by layer the mean of each token's word pieces.

    BERT runs only up to the last of these layers, on sentences sorted by length.
    """
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    tokenizer = AutoTokenizer.from_pretrained(NAME)
    model = AutoModel.from_pretrained(NAME, num_hidden_layers=max(LAYERS)).eval()
    began, order = perf_counter(), np.argsort([len(sentence) for sentence in sentences])
    found = {}
    for batch in np.array_split(order, len(order) // 32 + 1):
        text = [sentences[number] for number in batch]
        pieces = tokenizer(
            text, is_split_into_words=True, padding=True, truncation=True, return_tensors="pt"
        )
        with torch.inference_mode():
            states = model(**pieces, output_hidden_states=True).hidden_states
        for row, number in enumerate(batch):
            owns = np.array(pieces.word_ids(row)) == np.arange(len(text[row]))[:, None]
            means = (owns / np.maximum(1, owns.sum(axis=1, keepdims=True))).astype(np.float32)
            found[number] = np.stack([means @ states[layer][row].numpy() for layer in LAYERS])
    return perf_counter() - began, np.hstack([found[number] for number in sorted(found)])
