// The pages to cut up.
#import "common.typ": *

#let board() = {
  let (picture, labels, sheets: (across, down), titles) = kit.board
  let (width, height) = (picture.width * 1mm / across, picture.height * 1mm / down)
  let whole = box(width: across * width, height: down * height, {
    true-size(picture)
    for name in labels {
      let tag = box(fill: cream, radius: 3mm, inset: (x: 3mm, y: 1.6mm), text(13pt, strong(name.text)))
      place(top + left, dx: (name.x - 40) * 1mm, dy: (name.y - 5) * 1mm, box(width: 80mm, height: 10mm, align(center + horizon, tag)))
    }
  })
  for (sheet, title) in titles.enumerate() {
    let (column, row) = (calc.rem(sheet, across), calc.quo(sheet, across))
    let cell(at) = rect(width: 2.6mm, height: 2mm, stroke: 0.4pt, fill: if at == sheet { ink })
    let map = grid(columns: across, ..range(titles.len()).map(cell))
    page(flipped: true, margin: 0mm, {
      if sheet == 0 { edge("board", "first") }
      if sheet == titles.len() - 1 { edge("board", "last") }
      let tile = box(width: width, height: height, clip: true, place(top + left, dx: -column * width, dy: -row * height, whole))
      place(center + horizon, with-cut-marks(1, 1, width, height, {
        tile
        place(top + left, dx: 8mm, dy: height + 1mm, stack(dir: ltr, spacing: 2mm, map, pad(top: 1mm, text(8pt, title))))
      }))
    })
  }
}

#let cards() = {
  let (width, height) = kit.card_size.map(side => side * 1mm)
  let front(card) = box(width: width, height: height, {
    draw(card.picture, width: width, height: height, fit: "stretch")
    let terms = align(center + horizon, text(8.5pt, par(leading: 0.4em, strong(card.text))))
    place(bottom + center, dy: -3mm, box(width: width - 9mm, height: 14mm, terms))
  })
  let back = draw(kit.back, width: width, height: height, fit: "stretch")
  let sheet(faces, direction, marks) = page(margin: 0mm, {
    marks
    set text(dir: direction)
    let faces = grid(columns: (width,) * 3, rows: height, ..faces)
    place(center + horizon, with-cut-marks(3, 3, width, height, place(top + left, faces)))
  })
  let sheets = kit.cards.chunks(9)
  for (number, cards) in sheets.enumerate() {
    sheet(cards.map(front), ltr, if number == 0 { edge("cards", "first") })
    // Turned over on its long edge, a sheet's left becomes its right.
    sheet(cards.map(_ => back), rtl, if number == sheets.len() - 1 { edge("cards", "last") })
  }
}

#let counters() = page(margin: (x: 14mm, y: 14mm), {
  edge("tokens", "first")
  for part in kit.counters {
    box(width: (part.picture.width + 1) * 1mm, inset: (bottom: 5mm), stack(spacing: 2mm, text(9pt, strong(part.text)), true-size(part.picture)))
  }
  edge("tokens", "last")
})

#let scores() = page(flipped: true, margin: 14mm, {
  let (help, columns, players) = kit.scores
  let rows = calc.quo(16, players) * players
  edge("scores", "first")
  one-line(text(14pt, strong(kit.parts.scores.title) + " · " + kit.ruleset))
  block(text(9pt, help + " " + kit.changes))
  block(height: 1fr, table(
    columns: (1fr, 2.5fr) + (1fr,) * (columns.len() - 2),
    rows: (auto,) + (1fr,) * rows,
    align: center + horizon,
    stroke: (x, y) => (x: 0.4pt + ink, top: if calc.rem(y, players) == 1 { 1.5pt + ink } else { 0.4pt + ink }, bottom: 0.4pt + ink),
    table.header(..columns.map(name => text(9pt, strong(name)))),
    ..range(rows).map(row => ([], [], [#(calc.rem(row, players) + 1)]) + ([],) * (columns.len() - 3)).flatten(),
  ))
  edge("scores", "last")
})
