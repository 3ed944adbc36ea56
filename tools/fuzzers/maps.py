"""Tiled's maps, as XML and as JSON."""

import base64
import gzip
import json
import struct
import zlib
from collections import defaultdict
from collections.abc import Callable
from copy import deepcopy
from functools import cached_property
from random import Random
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from fuzzers.mutations import FLOATS, INTEGERS, TEXTS, Vocabulary, as_saved, changed_bytes, changed_text, how_many
from fuzzers.reader import Reader
from fuzzers.scenes import load_and_use
from sparklight.game.tiles.tiled.markup import read_xml

# What the platformer's map does not use.
EVERYTHING = """<map orientation="orthogonal" renderorder="left-up" width="3" height="2" tilewidth="32" tileheight="32"
 infinite="1" backgroundcolor="#80112233">
<tileset firstgid="1" tilewidth="32" tileheight="32" tilecount="14" columns="14" margin="0" spacing="0"
 objectalignment="center" tilerendersize="grid" fillmode="stretch"><tileoffset x="1" y="2"/>
 <image source="../assets/tiles.png" width="448" height="32" trans="ff00ff"/>
 <tile id="0" type="rock"><properties><property name="solid" type="bool" value="true"/>
  <property name="cost" type="float" value="2"/></properties>
  <animation><frame tileid="1" duration="100"/><frame tileid="2" duration="16"/></animation></tile>
 <tile id="1"><objectgroup><object x="2" y="2" width="9" height="9" rotation="30"><ellipse/></object>
  <object x="0" y="32"><polygon points="0,0 32,-32 16,-8 32,0"/></object></objectgroup></tile></tileset>
<tileset firstgid="20" tilewidth="48" tileheight="48" tilecount="1" columns="0">
 <tile id="3" x="0" y="0" width="48" height="48"><image source="../assets/fox.png"/></tile></tileset>
<group name="All" offsetx="4" offsety="1" opacity="0.5" tintcolor="#ff8000" visible="1" parallaxx="1">
 <layer name="Chunks" width="3" height="2"><data encoding="csv">
  <chunk x="-4" y="-2" width="2" height="2">1,2,23,3221225473</chunk><chunk x="2" y="0" width="1" height="1">2</chunk>
 </data></layer></group>
<layer name="Ground" width="3" height="2"><data encoding="csv">1,2,0,3,536870914,23</data></layer>
<layer name="Tags" width="2" height="1"><data><tile gid="1"/><tile/></data></layer>
<imagelayer name="Sky" repeatx="1" repeaty="1"><image source="../assets/dusk.png"/></imagelayer>
<objectgroup name="Things" draworder="topdown">
 <properties><property name="solid" type="bool" value="true"/></properties>
 <object id="1" name="Door" class="door" gid="2" x="4" y="4" width="8" height="16" rotation="90"><properties>
  <property name="components.Body" value="{}"/><property name="tint" type="color" value="#ff112233"/>
  <property name="lock" type="class"><properties><property name="keys" type="int" value="2"/></properties></property>
  <property name="loot" type="list"><item type="int" value="1"/></property></properties></object>
 <object id="2" x="4" y="4"><polyline points="0,0 8,0 8,8"/></object>
 <object id="3" x="9" y="9" width="8" height="20"><capsule/></object>
 <object id="4" width="90" height="20"><text wrap="1" halign="center" valign="bottom" pixelsize="9">Hi</text></object>
</objectgroup></map>"""
PACKERS: dict[str, Callable[[bytes], bytes]] = {
    "": bytes,
    "zlib": zlib.compress,
    "gzip": lambda data: gzip.compress(data, mtime=0),
}


class Maps(Reader):
    file_name = "samples/platformer/scenes/fuzzed.tmx"

    @cached_property
    def trees(self) -> list[Element]:
        hills = ElementTree.parse(self.file.with_name("hills.tmx")).getroot()
        return [hills, *[ElementTree.fromstring(EVERYTHING)] * 3]

    @cached_property
    def as_json(self) -> list[Any]:
        found = []
        for tree in self.trees:
            self.file.write_bytes(ElementTree.tostring(tree))
            found.append(read_xml(self.file))
        return found

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.as_json)

    @cached_property
    def by_tag(self) -> dict[str, list[Element]]:
        found = defaultdict(list)
        for element in (each for tree in self.trees for each in tree.iter()):
            found[element.tag].append(element)
        return found

    def make(self, dice: Random) -> bytes:
        if dice.random() < 0.4:
            return as_saved(dice, json.dumps(self.vocabulary.changed(dice, dice.choice(self.as_json))))
        tree = deepcopy(dice.choice(self.trees))
        for _ in range(how_many(dice)):
            self._change(dice, dice.choice(list(tree.iter())))
        for data in tree.iter("data"):
            if dice.random() < 0.2:
                _pack(dice, data)
        return as_saved(dice, ElementTree.tostring(tree, "unicode"))

    def _change(self, dice: Random, element: Element) -> None:
        alike, roll = dice.choice(self.by_tag[element.tag]), dice.random()
        if roll < 0.6 and alike.attrib:
            key, value = dice.choice(list(alike.attrib.items()))
            choices: list[Any] = dice.choice([INTEGERS, FLOATS, TEXTS, [value], [changed_text(dice, value)]])
            element.set(key, str(dice.choice(choices)))
        elif roll < 0.7 and element.attrib:
            del element.attrib[dice.choice(list(element.attrib))]
        elif roll < 0.8 and len(element):
            element.remove(dice.choice(list(element)))
        elif roll < 0.9:
            element.append(deepcopy(dice.choice(list(alike) or dice.choice(list(self.by_tag.values())))))
        else:
            element.text = changed_text(dice, element.text or "")

    def use(self) -> None:
        is_json = self.file.read_bytes().lstrip(b"\xef\xbb\xbf\xff\xfe\0").startswith(b"{")
        file = self.file.with_suffix(".tmj" if is_json else ".tmx")
        file.write_bytes(self.file.read_bytes())
        load_and_use(file)


def _pack(dice: Random, data: Element) -> None:
    """Turns CSV into base64, which may be damaged before or after it is compressed."""
    words = (data.text or "").replace(",", " ").split()
    cells = [int(word) % 2**32 for word in words if word.isascii() and word.isdigit() and len(word) < 30]
    packed, compression = struct.pack(f"<{len(cells)}I", *cells), dice.choice(list(PACKERS))
    packed = PACKERS[compression](changed_bytes(dice, packed) if dice.random() < 0.3 else packed)
    data.text = base64.b64encode(changed_bytes(dice, packed) if dice.random() < 0.2 else packed).decode()
    data.attrib |= {"encoding": "base64", "compression": compression}
