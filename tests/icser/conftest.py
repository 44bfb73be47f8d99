import pytest
import torch
import transformers


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    """On a busy machine, the threads of tiny networks mostly wait for each other."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(before)


@pytest.fixture(scope="session")
def tiny_t5(tmp_path_factory):
    """A checkpoint of a T5 with random weights and a vocabulary of 600 pieces."""
    from codegloss.training.icser.toy import toy_rows

    folder = tmp_path_factory.mktemp("t5")
    texts = [f"{row.code} {row.reference}" for language in ("python", "java") for row in toy_rows(language)]
    tokenizer = transformers.AutoTokenizer.from_pretrained("google-t5/t5-small").train_new_from_iterator(texts, 600)
    tokenizer.save_pretrained(folder)
    transformers.set_seed(0)
    sizes = {"vocab_size": 600, "d_model": 32, "d_kv": 16, "d_ff": 64, "num_layers": 1, "num_heads": 2}
    transformers.T5ForConditionalGeneration(transformers.T5Config(**sizes, decoder_start_token_id=0)).save_pretrained(
        folder
    )
    return folder
