#import "common.typ": *

// Underlined as well as tinted, so that it shows in grey.
#let house(body) = highlight(fill: wax, underline(stroke: (thickness: 0.6pt, dash: "dotted"), offset: 2pt, body))
#let sentences(all) = all.map(each => if each.house { house(each.text) } else { each.text }).join(" ")

#let figures(shown) = {
  let (columns, height) = (small: (6, 20mm), medium: (3, 20mm), whole: (1, 88mm)).at(shown.size)
  let columns = calc.min(columns, shown.figures.len())
  let figure(each) = block(breakable: false, align(center, stack(
    spacing: 2mm,
    draw(each.picture, width: 100%, height: height, fit: "contain"),
    text(8.5pt, par(leading: 0.45em, each.text)),
  )))
  grid(columns: (1fr,) * columns, gutter: 4mm, ..shown.figures.map(figure))
}

#let rulebook() = page(numbering: "1", {
  edge("rules", "first")
  text(24pt, strong(kit.rulebook.title))
  parbreak()
  one-line(kit.ruleset)
  for part in kit.rulebook.blocks {
    if part.block == "heading" {
      heading(level: part.level, part.text)
    } else if part.block == "paragraph" {
      par(sentences(part.sentences))
    } else if part.block == "steps" {
      (if part.numbered { enum } else { list })(..part.items.map(sentences))
    } else {
      figures(part)
    }
  }
  edge("rules", "last")
})
