"""A network shaped as Tesseract's English, from PyTorch's cuDNN layers in fp16. Only for its speed."""

from harness.run import module
from harness.timing import median_ms

_BATCH = 512
_SECONDS = 0.3


def time_a_line(device: str, height: int, width: int) -> tuple[str, float]:
    torch = module("torch")
    nn, place = torch.nn, {"device": device, "dtype": torch.float16}
    features = nn.Sequential(nn.Conv2d(1, 16, 3, padding=1, **place), nn.MaxPool2d(3), nn.Tanh())
    down, forth, back, last = (
        nn.LSTM(*shape, **place) for shape in ((16, 48), (48, 96), (96, 96), (96, 192))
    )
    labels = nn.Linear(192, 111, **place)
    lines = torch.randn(_BATCH, 1, height, width, **place)

    def read(_: int) -> None:
        columns = features(lines).permute(2, 3, 0, 1).reshape(height // 3, -1, 16)
        steps = forth(down(columns)[0][-1].reshape(width // 3, _BATCH, 48))[0]
        labels(last(back(steps.flip(0))[0].flip(0))[0]).topk(3)

    with torch.inference_mode():
        read(0)
        ms = median_ms(read, _SECONDS, lambda: torch.cuda.synchronize(device))
    return f"cudnn {torch.backends.cudnn.version()}", ms / _BATCH
