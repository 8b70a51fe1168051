#let data = json(bytes(sys.inputs.data))
#let words = data.words
#let ink = rgb("#14202b")
#let soft = rgb("#4c5661")
#let rule = rgb("#c5cbd3")
#let accent = rgb("#1b74aa")

#let sheet(title, body) = {
  set document(title: title)
  set page(paper: data.paper, margin: (x: 16mm, top: 14mm, bottom: 16mm))
  set text(font: data.fonts, size: 9.5pt, fill: ink)
  set par(leading: 0.55em, spacing: 0.7em)
  show heading.where(level: 1): set text(size: 18pt)
  show heading.where(level: 2): set text(size: 12.5pt, fill: accent)
  show heading.where(level: 2): set block(above: 1.5em, below: 0.8em)
  show heading.where(level: 3): set text(size: 10.5pt)
  body
}

#let masthead(title, subtitle) = {
  heading(level: 1, title)
  text(fill: soft, subtitle)
  v(-2pt)
  line(length: 100%, stroke: 1.2pt + accent)
}

#let panel(title, body) = block(
  width: 100%, inset: 7pt, radius: 3pt, stroke: 0.6pt + rule, above: 8pt,
  { block(sticky: true, strong(title)); body },
)

#let picture(svg, alt, ..size) = image(bytes(svg), format: "svg", alt: alt, ..size)
