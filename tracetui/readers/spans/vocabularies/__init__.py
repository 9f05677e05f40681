"""What attributes mean. One span often mixes vocabularies, so each says what it knows and the first to speak wins."""

from tracetui.readers.spans.vocabularies import (
    adk,
    any_agent,
    genai,
    langfuse,
    langgraph,
    langsmith,
    livekit,
    mlflow,
    openai_agents,
    openinference,
    openllmetry,
    pipecat,
    pydantic_ai,
    vercel,
)

# The particular come before the general: Langfuse, for one, types anything that names a model as a generation.
VOCABULARIES = (
    openai_agents.describe,
    pipecat.describe,
    livekit.describe,
    langsmith.describe,
    mlflow.describe,
    vercel.describe,
    adk.describe,
    any_agent.describe,
    pydantic_ai.describe,
    openinference.describe,
    openllmetry.describe,
    genai.describe,
    langfuse.describe,
    langgraph.describe,
)
