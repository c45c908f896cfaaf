#let kit = json("kit.json")
#let ink = rgb("#3b2a1a")
#let cream = rgb("#fff8e7")
#let wax = rgb("#ffe9a8")

#let draw(picture, ..size) = image(bytes(picture.svg), format: "svg", ..size)
#let true-size(picture) = draw(picture, width: picture.width * 1mm)

// A ruleset's name may be too long for the page, and have nowhere to break.
#let one-line(body) = layout(room => {
  let width = measure(body).width
  scale(calc.min(1, room.width / width) * 100%, reflow: true, box(width: width + 1pt, body))
})

// A grid of things to cut out, with a mark outside each of its lines.
#let with-cut-marks(columns, rows, width, height, body) = box(width: columns * width, height: rows * height, {
  let mark(x, y, angle) = place(top + left, line(start: (x, y), angle: angle, length: 4mm, stroke: 0.4pt))
  for column in range(columns + 1) {
    mark(column * width, -1mm, -90deg)
    mark(column * width, rows * height + 1mm, 90deg)
  }
  for row in range(rows + 1) {
    mark(-1mm, row * height, 180deg)
    mark(columns * width + 1mm, row * height, 0deg)
  }
  body
})

// Lets the cover say on which pages a part is.
#let edge(part, which) = [#metadata(none)#label(part + "-" + which)]
