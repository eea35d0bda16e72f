"""Pipecat's usual phone pipeline, with services that answer at once.

The turn ends when the voice detector says so, which is Pipecat's cheapest way to take turns.
Usage: peer.py CALLER.ulaw REPLY.ulaw. Prints its port, and the frames that end the caller's turns.
"""
import asyncio
import json
import os
import socket
import sys

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # ONNX Runtime reports home by default.

from loguru import logger

logger.remove()
logger.add(sys.stderr, level="WARNING")

import audioop
import uvicorn
from fastapi import FastAPI, WebSocket
from pipecat.audio.vad.silero import SileroVADAnalyzer
from pipecat.audio.vad.vad_analyzer import VADState
from pipecat.frames import frames as f
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineParams, PipelineWorker
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import LLMContextAggregatorPair, LLMUserAggregatorParams
from pipecat.serializers.twilio import TwilioFrameSerializer
from pipecat.services.llm_service import LLMService
from pipecat.services.settings import LLMSettings, STTSettings, TTSSettings
from pipecat.services.stt_service import STTService
from pipecat.services.tts_service import TTSService
from pipecat.transports.websocket.fastapi import FastAPIWebsocketParams, FastAPIWebsocketTransport
from pipecat.turns.user_stop import SpeechTimeoutUserTurnStopStrategy
from pipecat.turns.user_turn_strategies import UserTurnStrategies
from pipecat.utils.time import time_now_iso8601
from pipecat.workers.runner import WorkerRunner

CALLER, REPLY = (audioop.ulaw2lin(open(path, "rb").read(), 2) for path in sys.argv[1:])
FRAME_BYTES = 320


class InstantSTT(STTService):
    def __init__(self):
        super().__init__(ttfs_p99_latency=0.3, settings=STTSettings(model=None, language=None))

    async def run_stt(self, audio):
        yield None

    async def process_frame(self, frame, direction):
        await super().process_frame(frame, direction)
        if isinstance(frame, f.VADUserStoppedSpeakingFrame):
            await self.push_frame(f.TranscriptionFrame("no tengo internet", "", time_now_iso8601(), finalized=True))


class InstantLLM(LLMService):
    def __init__(self):
        unset = "model system_instruction temperature max_tokens top_p top_k frequency_penalty presence_penalty seed"
        unset += " filter_incomplete_user_turns user_turn_completion_config use_provider_thinking_default"
        super().__init__(settings=LLMSettings(**dict.fromkeys(unset.split())))

    async def process_frame(self, frame, direction):
        await super().process_frame(frame, direction)
        if not isinstance(frame, f.LLMContextFrame):
            return await self.push_frame(frame, direction)
        await self.push_frame(f.LLMFullResponseStartFrame())
        await self.push_frame(f.LLMTextFrame("¿Me indicas el documento del titular?"))
        await self.push_frame(f.LLMFullResponseEndFrame())


class InstantTTS(TTSService):
    def __init__(self):
        settings = TTSSettings(model=None, voice=None, language=None)
        super().__init__(push_start_frame=True, push_stop_frames=True, settings=settings)

    async def run_tts(self, text, context_id):
        yield f.TTSAudioRawFrame(REPLY, 8000, 1, context_id=context_id)


app = FastAPI(telemetry=dict.fromkeys(["tracing", "metrics", "logs", "operation_spans", "auto_configure"], False))


@app.websocket("/ws")
async def call(socket: WebSocket):
    await socket.accept()
    await socket.receive_json()  # connected
    sid = (await socket.receive_json())["streamSid"]
    # auto_hang_up would call Twilio's REST API.
    serializer = TwilioFrameSerializer(sid, params=TwilioFrameSerializer.InputParams(auto_hang_up=False))
    transport = FastAPIWebsocketTransport(
        socket, FastAPIWebsocketParams(audio_in_enabled=True, audio_out_enabled=True, serializer=serializer)
    )
    strategies = UserTurnStrategies(stop=[SpeechTimeoutUserTurnStopStrategy(user_speech_timeout=0)])
    user, assistant = LLMContextAggregatorPair(
        LLMContext(),
        user_params=LLMUserAggregatorParams(vad_analyzer=SileroVADAnalyzer(), user_turn_strategies=strategies),
    )
    worker = PipelineWorker(
        Pipeline([transport.input(), InstantSTT(), user, InstantLLM(), InstantTTS(), transport.output(), assistant]),
        params=PipelineParams(audio_in_sample_rate=8000, audio_out_sample_rate=8000),
        enable_tracing=False,
    )

    @transport.event_handler("on_client_connected")
    async def ready(*_):
        await socket.send_json({"event": "ready"})  # Not Twilio's: keeps set-up out of the timed part.

    @transport.event_handler("on_client_disconnected")
    async def hang_up(*_):
        await worker.cancel()

    runner = WorkerRunner(handle_sigint=False)
    await runner.add_workers(worker)
    await runner.run()


async def turn_ends():
    detector, ends, speaking = SileroVADAnalyzer(), [], False
    detector.set_sample_rate(8000)
    for at in range(0, len(CALLER), FRAME_BYTES):
        state = await detector.analyze_audio(CALLER[at : at + FRAME_BYTES])
        if state == VADState.QUIET and speaking:
            ends.append(at // FRAME_BYTES)
        speaking = state == VADState.SPEAKING or (speaking and state != VADState.QUIET)
    await detector.cleanup()
    return ends


listener = socket.create_server(("127.0.0.1", 0))
listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
print(json.dumps({"port": listener.getsockname()[1], "turnEnds": asyncio.run(turn_ends())}), flush=True)
uvicorn.Server(uvicorn.Config(app, log_level="warning", ws_ping_interval=None)).run([listener])
