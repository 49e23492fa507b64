"""The encoder layer, the decoder layer, and the three sublayers that they are made of."""

from torch import Tensor, nn

from translator.architecture import Architecture
from translator.model.attention import KeysValues, MultiHeadAttention
from translator.model.dropout import Dropout

ACTIVATIONS = {"relu": nn.ReLU, "swish": nn.SiLU, "gelu": nn.GELU}


class EncoderLayer(nn.Module):
    def __init__(self, shape: Architecture, dropout: float) -> None:
        super().__init__()
        self.self_attention = SelfAttention(shape, dropout)
        self.feed_forward = FeedForward(shape, dropout)

    def forward(self, x: Tensor, padding_bias: Tensor) -> Tensor:
        """x (B, S, D) → (B, S, D)"""
        x, _ = self.self_attention(x, padding_bias)
        x = self.feed_forward(x)
        return x


class DecoderLayer(nn.Module):
    def __init__(self, shape: Architecture, dropout: float) -> None:
        super().__init__()
        self.masked_self_attention = SelfAttention(shape, dropout)
        self.cross_attention = CrossAttention(shape, dropout)
        self.feed_forward = FeedForward(shape, dropout)

    def forward(
        self,
        x: Tensor,  # (B, T, D)
        causal_bias: Tensor,  # (B, 1, T, cached + T)
        cache: KeysValues | None,  # (B, cached, D): the target positions before x
        memory: KeysValues,  # (B, S, D): the encoder's output
        padding_bias: Tensor,  # (B, 1, 1, S)
    ) -> tuple[Tensor, KeysValues, Tensor]:
        """→ x, the cache with x's positions added, and the cross-attention (B, H, T, S)."""
        x, seen = self.masked_self_attention(x, causal_bias, cache)
        x, weights = self.cross_attention(x, memory, padding_bias)
        x = self.feed_forward(x)
        return x, seen, weights


def make_norm(shape: Architecture) -> nn.Module:
    return nn.RMSNorm(shape.width, eps=1e-6) if shape.norm == "rms" else nn.LayerNorm(shape.width)


class Sublayer(nn.Module):
    """The frame around each block: x + block(norm(x)), or in Marian's models norm(x + block(x))."""

    def __init__(self, shape: Architecture, dropout: float) -> None:
        super().__init__()
        self.norm, self.norm_first = make_norm(shape), shape.norm_first
        self.dropout = Dropout(dropout)

    def enter(self, x: Tensor) -> Tensor:
        return self.norm(x) if self.norm_first else x

    def leave(self, x: Tensor, update: Tensor) -> Tensor:
        x = x + self.dropout(update)
        return x if self.norm_first else self.norm(x)


class SelfAttention(Sublayer):
    """Queries, keys and values all come from x. A causal bias is what makes it masked."""

    def __init__(self, shape: Architecture, dropout: float) -> None:
        super().__init__(shape, dropout)
        self.attention = MultiHeadAttention(shape.width, shape.heads, shape.biases)

    def forward(
        self, x: Tensor, bias: Tensor, cache: KeysValues | None = None
    ) -> tuple[Tensor, KeysValues]:
        entered = self.enter(x)
        seen = self.attention.project(entered)
        if cache is not None:
            seen = cache.extend(seen)
        update, _ = self.attention(entered, seen, bias)
        return self.leave(x, update), seen


class CrossAttention(Sublayer):
    """Queries come from the decoder; keys and values come from the encoder's memory."""

    def __init__(self, shape: Architecture, dropout: float) -> None:
        super().__init__(shape, dropout)
        self.attention = MultiHeadAttention(shape.width, shape.heads, shape.biases)

    def forward(self, x: Tensor, memory: KeysValues, bias: Tensor) -> tuple[Tensor, Tensor]:
        update, weights = self.attention(self.enter(x), memory, bias)
        return self.leave(x, update), weights


class FeedForward(Sublayer):
    """The FFN: two linear maps with an activation between, applied to each position on its own."""

    def __init__(self, shape: Architecture, dropout: float) -> None:
        super().__init__(shape, dropout)
        self.expand = nn.Linear(shape.width, shape.feed_forward_width, bias=shape.biases)
        self.activation = ACTIVATIONS[shape.activation]()
        self.output = nn.Linear(shape.feed_forward_width, shape.width, bias=shape.biases)

    def forward(self, x: Tensor) -> Tensor:
        return self.leave(x, self.output(self.activation(self.expand(self.enter(x)))))
