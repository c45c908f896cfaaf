#import "common.typ": *
#import "pieces.typ": board, cards, counters, scores
#import "rulebook.typ": rulebook

#set document(title: "BZZZ: " + kit.words.title, date: none)
#set page(paper: if kit.paper == "letter" { "us-letter" } else { "a4" }, margin: 18mm)
#set text(font: "Nunito", size: 10.5pt, fill: ink, lang: kit.language, weight: 500)
#show heading: set text(weight: 800)
#show strong: set text(weight: 800)

#let pages(part) = context {
  let (first, last) = ("first", "last").map(which => locate(label(part + "-" + which)).page())
  if first == last [#first] else [#first–#last]
}

#align(center, {
  draw(kit.logo, width: 70mm)
  text(22pt, strong(kit.words.title))
  parbreak()
  one-line(text(13pt, kit.ruleset + " · " + kit.players))
  if kit.changes != "" { block(text(9pt, kit.changes)) }
})
#block(height: 1fr, draw(kit.board.picture, width: 100%, height: 100%, fit: "contain"))
#heading(outlined: false, kit.words.how)
#kit.words.at("how.scale")
#table(
  columns: (auto, auto, 1fr),
  stroke: (x: none, y: 0.4pt + ink),
  inset: (x: 2mm, y: 2.2mm),
  table.header([], strong(kit.words.pages), []),
  ..kit.parts.pairs().map(((name, part)) => (strong(part.title), pages(name), part.how)).flatten(),
)
#kit.words.at("how.track")
#v(4mm)
#align(center, stack(spacing: 2mm, line(length: 100mm, stroke: 1.5pt + ink), text(9pt, kit.words.ruler)))

#board()
#cards()
#counters()
#rulebook()
#scores()
