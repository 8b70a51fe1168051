#import "common.typ": *
#let report = data.report
#show: sheet.with(report.subtitle)
// A long grid comes in parts, which do not know their pages' numbers.
#let number = if data.is_first and data.is_last { context counter(page).display() }
#set page(footer: text(size: 8.5pt, fill: soft, report.basis + h(1fr) + number))

#if data.is_first {
  masthead(report.title, report.subtitle)
  list(..report.headlines)
  for caution in report.cautions { panel(words.caution, caution) }
  heading(level: 2, words.grid)
  text(size: 8.5pt, fill: soft, words.grid_key + " " + report.grid.key)
}
#let count = report.grid.concepts.len()
#let across = calc.ceil(count / calc.ceil(count / 6))
#for columns in range(count).chunks(across) {
  set text(size: 8.5pt)
  table(
    columns: (38mm, ..(if across > 2 { 1fr } else { 40mm },) * columns.len()),
    stroke: 1pt + white, inset: (x: 4pt, y: 4.5pt), align: horizon,
    table.header(
      table.cell(align: bottom, strong(words.learner)),
      ..columns.map(at => {
        let (concept, target) = report.grid.concepts.at(at)
        table.cell(align: bottom, strong(concept) + linebreak() + text(size: 7.5pt, fill: soft, target))
      }),
    ),
    ..report.grid.rows.map(row => (
      row.name,
      ..columns.map(at => row.cells.at(at)).map(cell => table.cell(
        fill: rgb(cell.fill),
        text(fill: rgb(cell.ink), cell.word + h(2pt) + h(1fr) + text(size: 7.5pt, cell.tally)),
      )),
    )).flatten(),
  )
}

#show: rest => if data.is_last { rest }

== #words.spread
#for bar in report.spread {
  block(breakable: false, above: 9pt, {
    strong(bar.label) + h(1fr) + text(fill: soft, bar.reached)
    v(-2pt)
    stack(dir: ltr, ..bar.slices.map(slice => rect(
      width: slice.share * 100%, height: 10pt, fill: rgb(slice.fill), stroke: 0.4pt + soft,
    )))
    v(-2pt)
    text(size: 8pt, bar.slices.map(slice => box({
      box(width: 6pt, height: 6pt, fill: rgb(slice.fill), stroke: 0.4pt + soft)
      " " + slice.name + " " + str(calc.round(slice.share * 100)) + "%"
    })).join(h(9pt)))
  })
}

#let sections(parts) = for section in parts.filter(each => each.cards.len() > 0) {
  heading(level: 3, section.title)
  set text(size: 8.5pt)
  grid(
    columns: (44mm, 1fr), inset: (y: 4pt, right: 6pt), stroke: (top: 0.4pt + rule),
    ..section.cards.map(card => (
      strong(card.title),
      ((card.names,).filter(names => names != "") + card.lines.map(line => text(fill: soft, line))).join(linebreak()),
    )).flatten().map(grid.cell.with(breakable: false)),
  )
}

#if report.change != none {
  heading(level: 2, report.change.title)
  list(..report.change.lines)
  sections(report.change.sections)
}

== #words.groups
#if report.plan_reason != "" { block(sticky: true, text(size: 8.5pt, fill: soft, report.plan_reason)) }
#sections(report.groups)

#if report.misconceptions.len() > 0 {
  heading(level: 2, words.misconceptions)
  sections(report.misconceptions)
}

#if report.check.len() > 0 {
  heading(level: 2, words.check)
  sections(report.check)
}

#block(breakable: false, above: 1.8em, {
  heading(level: 2, words.questions)
  list(..report.hardest)
  text(size: 8.5pt, fill: soft, words.questions_key)
  picture(data.rates, words.questions, width: 100%)
})
#sections(report.flags)
