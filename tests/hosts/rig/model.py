"""A scripted model on loopback, which speaks the Anthropic, OpenAI Responses and Gemini APIs.

A script has `turns`, the main agent's replies in order, and `subagents`, the replies for a request
whose user text has the key. A turn has `text`, or `tool` and `input`, or both. `{name}` in a turn
stands for what `capture[name]`, a pattern, last matched in a request.
"""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SUMMARY = "<summary>The mentions table gained a trigger; the backfill is still to do.</summary>"
_ASKS_FOR_SUMMARY = r"detailed summary of|CONTEXT CHECKPOINT|state_snapshot"


class ScriptedModel(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self, script, port=0):
        super().__init__(("127.0.0.1", port), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        """Each as {"thread": "main", a sub-agent's key, "compact" or "side", "body": ...}."""
        self.on_turn = lambda turn: None
        self._turns = {"main": script.get("turns", []), **script.get("subagents", {})}
        self._turns = {thread: list(turns) for thread, turns in self._turns.items()}
        self._patterns = script.get("capture", {})
        self._names = {}
        self._lock = threading.Lock()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def next_turn(self, body):
        raw = json.dumps(body)
        with self._lock:
            for name, pattern in self._patterns.items():
                self._names.update((name, found) for found in re.findall(pattern, raw))
            thread = self._thread_of(body, raw)
            self.requests.append({"thread": thread, "body": body})
            spare = {"compact": SUMMARY, "side": "{}"}.get(thread, "Script finished.")
            turns = self._turns.get(thread) or [{"text": spare}]
            turn = json.dumps(turns.pop(0))
            for name, value in self._names.items():
                turn = turn.replace(f"{{{name}}}", value)
            return len(self.requests), json.loads(turn)

    def _thread_of(self, body, raw):
        said = _user_texts(body)
        if said and re.search(_ASKS_FOR_SUMMARY, said[-1]):
            return "compact"
        if not body.get("tools") and "additional_tools" not in raw:
            return "side"
        keys = (key for key in self._turns if key != "main")
        return next((key for key in keys if any(key in text for text in said)), "main")


def _user_texts(body):
    texts = []
    for message in body.get("messages") or body.get("input") or body.get("contents") or []:
        if message.get("role") == "user" or message.get("type") == "agent_message":
            parts = message.get("content") or message.get("parts") or []
            parts = [{"text": parts}] if isinstance(parts, str) else parts
            texts.append("\n".join(p.get("text") or p.get("encrypted_content", "") for p in parts))
    return texts


def _anthropic(number, turn, body):
    blocks = [{"type": "text", "text": turn["text"]}] if "text" in turn else []
    if "tool" in turn:
        call = {"id": f"toolu_{number:04}", "name": turn["tool"], "input": turn.get("input", {})}
        blocks.append({"type": "tool_use", **call})
    ending = {"stop_reason": "tool_use" if "tool" in turn else "end_turn", "stop_sequence": None}
    usage = {"input_tokens": 100, "output_tokens": 10}
    message = {"id": f"msg_{number:04}", "type": "message", "role": "assistant", "usage": usage}
    message["model"] = body.get("model")
    if not body.get("stream"):
        return {**message, **ending, "content": blocks}
    events = [{"type": "message_start", "message": {**message, "content": []}}]
    for index, block in enumerate(blocks):
        if block["type"] == "text":
            empty, delta = {**block, "text": ""}, {"type": "text_delta", "text": block["text"]}
        else:
            empty = {**block, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        events += [
            {"type": "content_block_start", "index": index, "content_block": empty},
            {"type": "content_block_delta", "index": index, "delta": delta},
            {"type": "content_block_stop", "index": index},
        ]
    closing = {"type": "message_delta", "delta": ending, "usage": usage}
    return [*events, closing, {"type": "message_stop"}]


def _responses(number, turn):
    items = []
    if "text" in turn:
        content = [{"type": "output_text", "text": turn["text"]}]
        items.append(
            {"type": "message", "role": "assistant", "id": f"m{number}", "content": content}
        )
    if "tool" in turn:
        given = turn.get("input", {})
        call = {"call_id": f"call_{number}", "name": turn["tool"]}
        call |= {"namespace": turn["namespace"]} if "namespace" in turn else {}
        if isinstance(given, str):
            items.append({**call, "type": "custom_tool_call", "input": given})
        else:
            items.append({**call, "type": "function_call", "arguments": json.dumps(given)})
    tokens = turn.get("input_tokens", 100)
    usage = {"input_tokens": tokens, "output_tokens": 10, "total_tokens": tokens + 10}
    return [
        {"type": "response.created", "response": {"id": f"resp_{number}"}},
        *({"type": "response.output_item.done", "item": item} for item in items),
        {"type": "response.completed", "response": {"id": f"resp_{number}", "usage": usage}},
    ]


def _gemini(turn):
    parts = [{"text": turn["text"]}] if "text" in turn else []
    if "tool" in turn:
        parts.append({"functionCall": {"name": turn["tool"], "args": turn.get("input", {})}})
    candidate = {"content": {"role": "model", "parts": parts}, "finishReason": "STOP", "index": 0}
    usage = {"promptTokenCount": 100, "candidatesTokenCount": 10, "totalTokenCount": 110}
    return {"candidates": [candidate], "usageMetadata": usage}


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def do_GET(self):
        self._send({}, 404)

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or b"{}")
        if re.search(r"count_?[tT]okens", self.path):
            return self._send({"input_tokens": 100, "totalTokens": 100})
        if not re.search(r"/messages|/responses|[gG]enerateContent", self.path):
            return self._send({}, 404)
        number, turn = self.server.next_turn(body)
        self.server.on_turn(turn)
        if "/messages" in self.path:
            return self._send(_anthropic(number, turn, body))
        if "/responses" in self.path:
            return self._send(_responses(number, turn))
        return self._send([_gemini(turn)] if "stream" in self.path else _gemini(turn))

    def _send(self, reply, status=200):
        """A list is sent as a stream of events."""
        kind, text = "application/json", json.dumps(reply)
        if isinstance(reply, list):
            kind = "text/event-stream"
            names = (f"event: {each['type']}\n" if "type" in each else "" for each in reply)
            text = "".join(
                f"{n}data: {json.dumps(e)}\n\n" for n, e in zip(names, reply, strict=True)
            )
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())
