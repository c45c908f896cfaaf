"""Other names for a ruleset's keys. Their case, accents, hyphens and underscores do not matter."""

from bzzz.game.formats.spelling import meanings

KEY_SYNONYMS = meanings(
    {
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
        "game": "partida",
        "max_rounds": "máximo-de-rondas",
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
)
