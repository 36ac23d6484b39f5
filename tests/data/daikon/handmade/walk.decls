input-language C/C++
decl-version 2.0
var-comparability none

ppt ..walk():::ENTER
  ppt-type enter
  variable ::total
    var-kind variable
    dec-type unsigned\_long
    rep-type int
  variable name
    var-kind variable
    dec-type char*
    rep-type string
  variable p
    var-kind variable
    dec-type point*
    rep-type hashcode
  variable p[..]
    var-kind array
    dec-type point[]
    rep-type hashcode[]
  variable p[..].x
    var-kind field x
    dec-type int[]
    rep-type int[]
  variable p[..].next
    var-kind field next
    dec-type point*[]
    rep-type hashcode[]
  variable p[..].next->x
    var-kind field x
    dec-type int[]
    rep-type int[]

ppt ..walk():::EXIT0
  ppt-type subexit
  variable ::total
    var-kind variable
    dec-type unsigned\_long
    rep-type int
  variable name
    var-kind variable
    dec-type char*
    rep-type string
  variable p
    var-kind variable
    dec-type point*
    rep-type hashcode
  variable p[..]
    var-kind array
    dec-type point[]
    rep-type hashcode[]
  variable p[..].x
    var-kind field x
    dec-type int[]
    rep-type int[]
  variable p[..].next
    var-kind field next
    dec-type point*[]
    rep-type hashcode[]
  variable p[..].next->x
    var-kind field x
    dec-type int[]
    rep-type int[]
  variable return
    var-kind return
    dec-type double
    rep-type double

