"""Writes small Unity assets for tests and benchmarks, with the fields that Unity itself writes."""

import hashlib
import json
import struct
from dataclasses import dataclass, field
from typing import Any

HEAD = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"
COMMON = {"m_ObjectHideFlags": 1, "m_CorrespondingSourceObject": "{fileID: 0}",
          "m_PrefabInstance": "{fileID: 0}", "m_PrefabAsset": "{fileID: 0}"}
TYPES = {"float": 1, "int": 3, "bool": 4, "trigger": 9}
MODES = {"if": 1, "not": 2, ">": 3, "<": 4, "==": 6, "!=": 7}
NOTHING = "{fileID: 0}"
EXIT = "Exit"
# m_InterruptionSource
CURRENT, NEXT, CURRENT_THEN_NEXT, NEXT_THEN_CURRENT = 1, 2, 3, 4
# m_BlendType
LINE, DIRECTIONAL, CARTESIAN, DIRECT = 0, 2, 3, 4
# The `type` of a parameter driver's line
SET, ADD, RANDOM, COPY = range(4)
FBX_TICKS = 46186158000

# A parameter's name, which must be true; or its name, a key of MODES and a threshold.
Condition = str | tuple[str, str, object]


def quoted(name: str) -> str:
    """Like Unity, this spells what is not ASCII in UTF-16 escapes."""
    plain = name.isascii() and name.replace(" ", "").replace("_", "").isalnum()
    return name if plain and name == name.strip() else json.dumps(name)


def guid(name: str) -> str:
    return hashlib.sha256(name.encode()).hexdigest()[:32]


def meta(name: str) -> str:
    return f"fileFormatVersion: 2\nguid: {guid(name)}\n"


def external(name: str, file_id: int = 7400000) -> str:
    """A reference to the asset whose .meta file is `meta(name)`."""
    return f"{{fileID: {file_id}, guid: {guid(name)}, type: 2}}"


def block(fields: dict[str, Any]) -> list[str]:
    lines = []
    for key, value in fields.items():
        if isinstance(value, dict):
            lines += [f"{key}:", *(f"  {line}" for line in block(value))]
        elif isinstance(value, list) and value:
            lines.append(f"{key}:")
            for item in value:
                first, *rest = block(item) if isinstance(item, dict) else [str(item)]
                lines += [f"- {first}", *(f"  {line}" for line in rest)]
        else:
            lines.append(f"{key}: {value}".rstrip())
    return lines


@dataclass(eq=False)
class Object:
    class_id: int
    class_name: str
    file_id: int
    fields: dict[str, Any] = field(default_factory=dict)

    def __str__(self) -> str:
        return f"{{fileID: {self.file_id}}}"

    def text(self) -> str:
        body = block({self.class_name: {**COMMON, **self.fields}})
        return "\n".join([f"--- !u!{self.class_id} &{self.file_id}", *body, ""])


def clip(name: str, seconds: float, curve: str | None = None) -> str:
    curves = [{"curve": {"m_Curve": "[]"}, "attribute": curve, "path": "", "classID": 95}]
    settings = {"serializedVersion": 2, "m_StartTime": 0, "m_StopTime": seconds, "m_LoopTime": 0}
    return HEAD + Object(74, "AnimationClip", 7400000, {
        "m_Name": quoted(name), "serializedVersion": 7, "m_FloatCurves": curves if curve else [],
        "m_SampleRate": 60, "m_AnimationClipSettings": settings}).text()


def model_meta(name: str, *clips: dict[str, Any], **tables: Any) -> str:
    """Each of `clips` has a name, a firstFrame and a lastFrame."""
    cuts = [{"serializedVersion": 16, "takeName": "Take 001", "internalID": 0, "loopTime": 0,
             "curves": [], **each} for each in clips]
    importer = {"serializedVersion": 23, **tables, "animations": {"clipAnimations": cuts}}
    return meta(name) + "\n".join([*block({"ModelImporter": importer}), ""])


# A name, values and children.
FbxNode = tuple[str, list[Any], list[Any]]


def fbx_nodes(time_mode: int, takes: dict[str, float], custom_rate: float = -1.0) -> list[FbxNode]:
    settings: list[FbxNode] = [
        ("P", ["TimeMode", "enum", "", "", time_mode], []),
        ("P", ["CustomFrameRate", "double", "Number", "", custom_rate], [])]
    spans: list[FbxNode] = [
        ("Take", [name], [("LocalTime", [FBX_TICKS, round((1 + seconds) * FBX_TICKS)], [])])
        for name, seconds in takes.items()]
    return [("FBXHeaderExtension", [], [("FBXVersion", [7400], [])]),
            ("GlobalSettings", [], [("Version", [1000], []), ("Properties70", [], settings)]),
            ("Objects", [], [("Geometry", ["mesh" * 50_000], [])]),
            ("Takes", [], [("Current", [""], []), *spans])]


def binary_fbx(nodes: list[FbxNode], version: int = 7400) -> bytes:
    header = struct.Struct("<QQQB" if version >= 7500 else "<IIIB")

    def packed(value: Any) -> bytes:
        if isinstance(value, str):
            return b"S" + struct.pack("<I", len(value)) + value.encode()
        if isinstance(value, float):
            return b"D" + struct.pack("<d", value)
        return b"I" + struct.pack("<i", value) if value < 2**31 else b"L" + struct.pack("<q", value)

    def written(siblings: list[FbxNode], start: int) -> bytes:
        out = b""
        for name, values, children in siblings:
            data = b"".join(map(packed, values))
            inner = start + len(out) + header.size + len(name) + len(data)
            body = written(children, inner) if children else b""
            out += header.pack(inner + len(body), len(values), len(data), len(name))
            out += name.encode() + data + body
        return out + bytes(header.size)

    head = b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", version)
    return head + written(nodes, len(head))


def ascii_fbx(nodes: list[FbxNode]) -> str:
    def lines(siblings: list[FbxNode]) -> list[str]:
        out = []
        for name, values, children in siblings:
            out.append(f"{name}: {', '.join(map(json.dumps, values))}{' {' if children else ''}")
            out += [*(f"\t{line}" for line in lines(children)), "}"] if children else []
        return out

    return "\r\n".join(["; FBX 7.4.0 project file", *lines(nodes), ""])


def override(name: str, base: str, clips: dict[str, str | None]) -> str:
    pairs = [{"m_OriginalClip": external(old), "m_OverrideClip": external(new) if new else NOTHING}
             for old, new in clips.items()]
    return HEAD + Object(221, "AnimatorOverrideController", 22100000, {
        "m_Name": name, "m_Controller": external(base, 9100000), "m_Clips": pairs}).text()


def behaviour(script: str, **fields: Any) -> Object:
    """A component or an asset of the script whose .meta file is `meta(script)`."""
    return Object(114, "MonoBehaviour", 11400000, {
        "m_Enabled": 1, "m_Script": external(script, 11500000), "m_Name": "",
        "m_EditorClassIdentifier": "", **fields})


def animator(controller: str) -> Object:
    return Object(95, "Animator", 9500000, {
        "m_Enabled": 1, "m_Avatar": NOTHING, "m_Controller": external(controller, 9100000)})


def instance(prefab: str, changes: dict[str, object]) -> Object:
    """A prefab's use in a scene, with the values that differ there by their paths."""
    return Object(1001, "PrefabInstance", 100100000, {
        "m_Modification": {"m_Modifications": [
            {"target": external(prefab, 11400000), "propertyPath": path, "value": value,
             "objectReference": NOTHING} for path, value in changes.items()]},
        "m_SourcePrefab": external(prefab, 100100000)})


def serialised(*objects: Object) -> str:
    """A scene, a prefab or an asset."""
    return HEAD + "".join(each.text() for each in objects)


class Controller:
    """Starts with one empty layer, whose state machine is `base`. Arguments named `m_...` replace
    the field of that name."""

    def __init__(self, name: str = "Test", **parameters: str) -> None:
        self.main = Object(91, "AnimatorController", 9100000, {
            "m_Name": name, "serializedVersion": 5, "m_AnimatorParameters": [],
            "m_AnimatorLayers": []})
        self.objects = [self.main]
        for parameter, kind in parameters.items():
            self.parameter(parameter, kind)
        self.base = self.layer("Base Layer")

    def text(self) -> str:
        return HEAD + "".join(each.text() for each in self.objects)

    def add(self, class_id: int, class_name: str, **fields: Any) -> Object:
        file_id = class_id * 100000 + len(self.objects)
        self.objects.append(Object(class_id, class_name, file_id, fields))
        return self.objects[-1]

    def parameter(self, name: str, kind: str, default: object = 0) -> None:
        self.main.fields["m_AnimatorParameters"].append({
            "m_Name": quoted(name), "m_Type": TYPES[kind],
            "m_DefaultFloat": default if kind == "float" else 0,
            "m_DefaultInt": default if kind == "int" else 0,
            "m_DefaultBool": default if kind in ("bool", "trigger") else 0,
            "m_Controller": self.main})

    def layer(self, name: str, **fields: Any) -> Object:
        machine = self.machine(name)
        self.main.fields["m_AnimatorLayers"].append({
            "serializedVersion": 5, "m_Name": quoted(name), "m_StateMachine": machine,
            "m_Mask": NOTHING, "m_Motions": [], "m_Behaviours": [], "m_BlendingMode": 0,
            "m_SyncedLayerIndex": -1, "m_DefaultWeight": 1, "m_Controller": self.main, **fields})
        return machine

    def machine(self, name: str, parent: Object | None = None) -> Object:
        machine = self.add(
            1107, "AnimatorStateMachine", serializedVersion=6, m_Name=quoted(name),
            m_ChildStates=[], m_ChildStateMachines=[], m_AnyStateTransitions=[],
            m_EntryTransitions=[], m_StateMachineTransitions=[], m_StateMachineBehaviours=[],
            m_DefaultState=NOTHING)
        if parent:
            parent.fields["m_ChildStateMachines"].append(
                {"serializedVersion": 1, "m_StateMachine": machine})
        return machine

    def state(self, name: str, machine: Object | None = None, **fields: Any) -> Object:
        """A machine's first state is its default."""
        state = self.add(1102, "AnimatorState", **{
            "serializedVersion": 6, "m_Name": quoted(name), "m_Speed": 1, "m_CycleOffset": 0,
            "m_Transitions": [], "m_StateMachineBehaviours": [], "m_WriteDefaultValues": 1,
            "m_SpeedParameterActive": 0, "m_Motion": NOTHING, "m_SpeedParameter": "", **fields})
        owner = (machine or self.base).fields
        place = f"{{x: 300, y: {80 * len(owner['m_ChildStates'])}, z: 0}}"
        owner["m_ChildStates"].append(
            {"serializedVersion": 1, "m_State": state, "m_Position": place})
        if owner["m_DefaultState"] == NOTHING:
            owner["m_DefaultState"] = state
        return state

    def transition(self, source: Object, to: Object | str, *when: Condition,
                   exit_time: object = None, seconds: object = 0, **fields: Any) -> Object:
        """From a state; or, if `source` is a state machine, from its Any State."""
        transition = self.add(1101, "AnimatorStateTransition", **{
            **self.link(to, when), "serializedVersion": 3, "m_TransitionDuration": seconds,
            "m_TransitionOffset": 0, "m_ExitTime": 0.75 if exit_time is None else exit_time,
            "m_HasExitTime": int(exit_time is not None), "m_HasFixedDuration": 1,
            "m_InterruptionSource": 0, "m_OrderedInterruption": 1, "m_CanTransitionToSelf": 0,
            **fields})
        key = "m_Transitions" if source.class_id == 1102 else "m_AnyStateTransitions"
        source.fields[key].append(transition)
        return transition

    def entry(self, machine: Object, to: Object, *when: Condition) -> None:
        transition = self.add(1109, "AnimatorTransition", **self.link(to, when))
        machine.fields["m_EntryTransitions"].append(transition)

    def after_exit(self, parent: Object, child: Object, to: Object | str, *when: Condition) -> None:
        table = parent.fields["m_StateMachineTransitions"]
        if not any(pair["first"] is child for pair in table):
            table.append({"first": child, "second": []})
        transition = self.add(1109, "AnimatorTransition", **self.link(to, when))
        next(pair for pair in table if pair["first"] is child)["second"].append(transition)

    def blend_tree(self, parameter: str, *children: object, **fields: Any) -> Object:
        """A child is a motion, whose threshold is its index, or a dict of fields."""
        rows: list[dict[str, Any]] = [
            {"m_TimeScale": 1, "m_Threshold": index,
             **(child if isinstance(child, dict) else dict[str, Any](m_Motion=child))}
            for index, child in enumerate(children)]
        return self.add(206, "BlendTree", **{
            "m_Name": "Blend Tree", "m_Childs": rows, "m_BlendParameter": parameter,
            "m_BlendParameterY": "Blend", "m_BlendType": LINE, **fields})

    def driver(self, *lines: dict[str, Any], local_only: bool = False) -> Object:
        """VRChat's parameter driver."""
        usual = {"type": SET, "source": "", "value": 0, "valueMin": 0, "valueMax": 0, "chance": 0,
                 "convertRange": 0, "sourceMin": 0, "sourceMax": 0, "destMin": 0, "destMax": 0}
        return self.add(114, "MonoBehaviour", m_Script=external("VRChat", -706344726), m_Name="",
                        parameters=[{**usual, **line} for line in lines], localOnly=int(local_only))

    @staticmethod
    def link(to: Object | str, when: tuple[Condition, ...]) -> dict[str, Any]:
        tests = [(test, "if", 0) if isinstance(test, str) else test for test in when]
        to_machine = isinstance(to, Object) and to.class_id == 1107
        return {
            "m_Name": "",
            "m_Conditions": [{"m_ConditionMode": MODES[mode], "m_ConditionEvent": quoted(name),
                              "m_EventTreshold": threshold} for name, mode, threshold in tests],
            "m_DstStateMachine": to if to_machine else NOTHING,
            "m_DstState": NOTHING if to_machine or to == EXIT else to,
            "m_Solo": 0, "m_Mute": 0, "m_IsExit": int(to == EXIT)}
