"""From a question to plans.

The model puts a roundabout message plainly (`restating`). Code finds the periods, numbers and names (`scan`,
`reading`). The model explains words that code does not know (`gloss`) and chooses among the analyses and measures that
fit what was found (`choices`). Code then builds plans that use every part of the question (`assembly`), or says which
part it cannot express.
"""
