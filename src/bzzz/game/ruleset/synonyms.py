"""Lists other names for a ruleset's keys. Their case, accents, hyphens and underscores do not matter."""

from bzzz.game.formats.spelling import meanings

_OTHER_NAMES = {
    "format": "formato",
    "name": "nombre",
    "bees": "abejas",
    "tokens": "fichas",
    "dice": "dados",
    "share_out": "share-out reparto",
    "answers": "respuestas respuesta",
    "next": "siguiente",
    "comb": "panal",
    "cells": "celdas",
    "prizes": "premios",
    "later": "posteriores siguientes después",
    "last": "último",
    "ties": "empates empate",
    "unfinished": "inacabado incompleto sin-terminar sin-acabar",
    "branch": "rama",
    "spaces": "huecos casillas espacios",
    "season": "temporada",
    "in_play": "en-juego",
    "face_up": "boca-arriba",
    "game": "partida juego",
    "max_rounds": "máximo-de-rondas rondas-máximas max-rondas rondas",
    "flowers": "flores",
    "cards": "cartas",
    "kind": "tipo",
    "colours": "colores",
    "more": "más",
    "than": "que",
    "min": "mín mínimo",
    "max": "máx máximo",
    "points": "puntos",
    "each": "cada por-ficha por-cada",
}
KEY_SYNONYMS = meanings(_OTHER_NAMES)
# As a message suggests them.
KEY_SPELLINGS = {spelling: key for key, others in _OTHER_NAMES.items() for spelling in others.split()}
RULESET_SYNONYMS = meanings({"standard": "estándar", "duel": "duelo", "majorities": "mayorías", "classic": "clásico"})
