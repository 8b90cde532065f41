"""The words from which invite codes are made: short, common, harmless and easy to say aloud.

Clients derive codes from this list, such as that of a regular table's meeting, so changing it
changes the protocol.
"""

from typing import Final

_TEXT: Final = """
    acorn album almond amber anchor angle apple apricot apron arrow atlas attic autumn bacon
    badge badger bagel bamboo banana banjo barley barn basil basket beacon beetle bench bicycle
    biscuit bison blanket blossom bonnet bottle branch breeze brick bridge bronze brook broom
    bubble bucket buffalo bugle butter button cabin cable cactus camel camera candle canoe
    canvas canyon carpet carrot castle cedar cello chalk cheese cherry chess chimney circle
    circus clock cloud clover cobalt cocoa coffee comet compass cookie copper coral cotton
    crayon cricket crown crystal daisy delta denim desk diamond dolphin domino dragon drum eagle
    echo elbow elm emerald engine fable falcon feather fence fern fiddle finch flag flute forest
    fossil fountain fox frost galaxy garden garlic gecko giraffe glacier globe glove gold goose
    granite grape gravel guitar hammer hammock harp harvest hazel hedge helmet heron hill honey
    horizon igloo indigo island ivory ivy jacket jade jelly jigsaw jungle kayak kettle kitten
    koala ladder lagoon lake lamp lantern laser lemon lentil lilac lily lime linen lion lizard
    lobster lotus magnet mango maple marble meadow melon meteor mint mirror mitten moon moss
    mountain muffin mustard napkin nectar nest noodle north nutmeg oak oasis ocean olive onion
    opal orange orbit orchard otter oven owl oyster paddle palace panda paper parrot pasta peach
    peanut pebble pelican pencil penguin pepper piano pickle picnic pillow pilot pine pizza
    planet pocket pond pony popcorn poppy potato pretzel puffin pumpkin puppy puzzle quartz
    quilt rabbit radar radio radish rainbow raisin raven ribbon river robin robot rocket ruby
    saddle salad salmon sandal satin scarf shadow shell silver sketch sled slipper snow sofa
    sparrow spinach spoon spring spruce squirrel stamp star stone storm sugar summer sunset swan
    table teapot temple tennis tent thimble thunder ticket tiger timber toast tomato topaz torch
    tower tractor train trout trumpet tulip tunnel turnip turtle valley velvet violet violin
    volcano waffle wagon walnut walrus water wheat whistle willow window winter wizard wolf wool
    yarn yellow zebra zipper
"""

WORDS: Final = tuple(_TEXT.split())
