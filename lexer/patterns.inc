/*!re2c
    re2c:define:YYCTYPE = "unsigned char";
    re2c:define:YYCURSOR = cursor;
    re2c:define:YYMARKER = marker;
    re2c:yyfill:enable = 0;
    re2c:sentinel = 0;

    blank    = [ \t\r\n\f\x1a];
    digit    = [0-9];
    hex      = [0-9a-fA-F];
    follow   = [a-zA-Z0-9_$];
    name     = [a-zA-Z] follow* | [_$%] follow+ | "_";
    modifier = "." follow+ ("::" follow+)*;

    // %pm0 to %pm7 are special registers.
    register = "%" ([a-z] | [a-oq-z][a-z] | "p" [a-ln-z]) digit+;

    integer  = ([1-9] digit* | "0" [0-7]* | '0x' hex+ | '0b' [01]+) "U"?;
    exponent = 'e' [+-]? digit+;
    float    = (digit+ "." digit* | "." digit+) exponent? | digit+ exponent | '0f' hex{8} | '0d' hex{16};

    marker   = "#" [ \t]* ("line" [ \t]*)? digit+ [ \t]+ ["];
*/
