#import "common.typ": *
#show: sheet.with(data.subtitle)
#set text(size: 12pt)

#for each in data.sheets {
  pagebreak(weak: true)
  masthead(each.title, data.subtitle)
  if data.name != "" { block(above: 1.5em, data.name + box(width: 70mm, line(length: 100%, stroke: rule))) }
  for (number, (id, wording)) in each.questions.enumerate(start: 1) {
    block(breakable: false, above: 1.6em, {
      strong(str(number) + ". ") + wording + h(6pt) + text(size: 9pt, fill: soft, "(" + id + ")")
      rect(width: 100%, height: 30mm, radius: 3pt, stroke: 0.5pt + rule)
    })
  }
}
