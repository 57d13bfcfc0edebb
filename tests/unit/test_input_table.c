/* TSV and CSV tables. */
#include "test_input_case.h"

#define BOTH "[x] a b == [y] c d"
#define LONG "ACGTACGTACGTACGTACGTACGTACGT"
#define FOUR "1\ta b\n0\tc d\n1\te f\n0\tg h\n"
#define FOUR_READ "[1] a b == [0] c d == [1] e f == [0] g h"
#define AS_TABLE                                                                                   \
    { .format = INPUT_TABLE }

static const Case cases[] = {
    /* With no header. */
    {"x\ta b\ny\tc d\n", BOTH, DEFAULTS},
    {"a b\tx\nc d\ty\n", BOTH, DEFAULTS},
    {"\n x \t a b\t\t\n\t\ny\tc d \n", BOTH, DEFAULTS},
    {"x\t\"a b\ny\tc d\"\n", "[x] \"a b == [y] c d\"", {.split = SPLIT_SPACES}},
    {"x\t\"a b\"\ny\t\"c d\"\n", "[x] \"a b\" == [y] \"c d\"", {.split = SPLIT_SPACES}},
    {"\"x\"\t\"a b\"\n\"y\"\t\"c d\"\n", BOTH, {.split = SPLIT_SPACES}},
    {"x\t\ny\tc d\nx\te f\n", "[x] == [y] c d == [x] e f", DEFAULTS},
    {"very good\tit is a b c d e f g h i j k\nbad\tc d\n",
     "[very good] it is a b c d e f g h i j k == [bad] c d", DEFAULTS},
    {"very good\t" LONG "\nbad\t" LONG "\n", "[very good] " LONG " == [bad] " LONG, DEFAULTS},
    {"text\ta b\ntext\tc d\n", "[text] a b == [text] c d", DEFAULTS},
    {"topic\ta b\nx\tc d\n", "!may be a header", DEFAULTS},
    {"a b\tx\na b\ty\n", "[x] a b == [y] a b", DEFAULTS},
    {"a b\tx\n", "[x] a b", DEFAULTS},
    {"1\tAC\n0\tGT\n", "[1] A C == [0] G T", {.split = SPLIT_CHARS}},
    {"AC\t1\nGT\t0\n", "[1] A C == [0] G T", {.split = SPLIT_CHARS}},
    {"1\t" LONG, "[1] " LONG, DEFAULTS},
    {"x a b\ny  c d\n", BOTH, {.delimiter = ' '}},
    {"x a\ny b\nx c\n", "[x] a == [y] b == [x] c", {.delimiter = ' '}},
    {"x|ab\ny|cd\n", "[x] ab == [y] cd", {.delimiter = '|'}},
    {"x,\"a, b\"\ny,c d\n", BOTH, AS_TABLE},
    {"x;a, b\ny;c d\n", BOTH, AS_TABLE},
    {"7\tx\ta b\n8\ty\tc d\n",
     "[x] {7} a b == [y] {8} c d",
     {.text_from = LIST("3"), .label_from = "2", .id_from = "1"}},
    {"a b\tx\nc d\ty\n", BOTH, {.label_from = "2"}},
    {"My corpus\n\nx\ta b\ny\tc d\n", BOTH, DEFAULTS},
    {"# made today\nx\ta b\ny\tc d\n", BOTH, DEFAULTS},
    {"x\ta\tb\ny\tc d\nx\te f\n", "(warning) " BOTH " == [x] e f", DEFAULTS},
    {"a b\nx\tc d\ny\te f\n", "!:1: 1 column, but the table has 2", DEFAULTS},
    {"x\ta b\nc d\ny\te f\n", "!:2: 1 column, but the table has 2", DEFAULTS},
    {"x\ta b\n\tc d\ny\te f\n", "!:2: this document has no label", DEFAULTS},
    {"7\tx\ta b\n8\ty\tc d\n", "!3 columns and no header", DEFAULTS},
    {"a b\nc d\n", "!one column and no header", AS_TABLE},
    {"x\ta b\n", "?no header was found", {.label_from = "3"}},
    {"x\ta b\n", "?both the text and the label", {.text_from = LIST("1"), .label_from = "1"}},
    {"x\ta b\n", "?--delimiter must be", {.delimiter = '"'}},

    /* Doubt. */
    {"x\ta\ny\tb\nx\tc d\ny\te\n", "!tokens or table", DEFAULTS},
    {"# label = 1\nx\ta b\ny\tc d\n", "!tokens or table", DEFAULTS},
    {"x,a b\ny,c d\nx,e f\ny,g h\n", "!table or lines", DEFAULTS},
    {"v1\tv2\n" FOUR, "!:1: the row 'v1', 'v2' may be a header", DEFAULTS},
    {"v1\tv2\n" FOUR, FOUR_READ, {.header = HEADER_YES}},
    {"v1\tv2\n" FOUR, "[v1] v2 == " FOUR_READ, {.header = HEADER_NO}},
    {"label\ttext\nx\ta b\n", "[label] text == [x] a b", {.header = HEADER_NO}},

    /* With a header. */
    {"label\ttext\nx\ta b\ny\tc d\n", BOTH, DEFAULTS},
    {" TEXT ,Label,\na b,x,\n,,\nc d,y,\n", BOTH, DEFAULTS},
    {"sep=;\ntext;label\na, b;x\nc, d;y\n", BOTH, DEFAULTS},
    {"Reviews, May 3, 2020\nSecond title,\nlabel,text\nx,a b\ny,c d\n", BOTH, DEFAULTS},
    {"Reviews\t\nlabel\ttext\nx\ta b\nlabel\ttext\ny\tc d\n", BOTH, DEFAULTS},
    {"id,text,label\n1,\"a \"\"b\"\",\n\nc\",x\n2, \"d\" ,y\n3,5\" e,x\n",
     "[x] {1} a \"b\", // c == [y] {2} d == [x] {3} 5\" e",
     {.split = SPLIT_SPACES}},
    {"label\ttext\nx\t\"a\" b\ny\t\"c\n", "[x] \"a\" b == [y] \"c", {.split = SPLIT_SPACES}},
    {"label\ttext\nx\t\"a\nb\"\ny\t\"c \"\"d\"\n", "[x] a b == [y] c \"d", {.split = SPLIT_SPACES}},
    {"label\ttext\nx\t\"a b\ny\tc d\"\n", BOTH, DEFAULTS},
    {"label,text\nx,\"a\n<article>\nb\"\n", "[x] a article b", DEFAULTS},
    {"\u00a0label,text\u00a0\nx\u00a0,a b\ny,c d\n", BOTH, DEFAULTS},
    {"sentence\tlabel\na b\tx\nc d\ty\n", BOTH, DEFAULTS},
    {"review,sentiment\na b,x\nc d,y\n", BOTH, DEFAULTS},
    {",label,utterance\n0,x,a b\n1,y,c d\n", BOTH, DEFAULTS},
    {"id,text\n1,a b\n", "{1} a b", DEFAULTS},
    {"text,author\na b,x\n", "a b", DEFAULTS},
    {"text\na b\nc\n", "a b == c", AS_TABLE},
    {"Äußerung;Art;Titel;Nr\nb c;x;a;7\n",
     "[x] {7} a // b c",
     {.text_from = LIST("titel", "ÄUSSERUNG"), .label_from = "art", .id_from = "4"}},
    {"a,b\nx,y\n", "x // ~ y", {.text_from = LIST("a", "b"), .split = SPLIT_CHARS}},
    {"label,title,abstract\nx,a b,c d\n", "!choose among 'label', 'title', 'abstract'", DEFAULTS},
    {"label,text\nx,a b\n",
     "?--text-from names 'body', but the columns",
     {.text_from = LIST("body")}},
    {"label,text\nx,a b\n", "?--label-from names 'kind'", {.label_from = "kind"}},
    {"text,label,Text\na,b,c\n", "!columns 1 and 3 are both named", DEFAULTS},
    {"label,text\nx,a, b\n", "!:2: 3 columns, but the table has 2; quote", DEFAULTS},
    {"label\ttext\nx\ta\tb\n", "!:2: 3 columns, but the table has 2; remove", DEFAULTS},
    {"label,text\nx,a b\ny,\"c\nx,d\n", "!:3: a quote is never closed", DEFAULTS},
    {"label,text\nx,\"a\ny,\"c\" d\n", "!:2: 'c\" d' follows a closing quote", DEFAULTS},
    {"label,text\n", "!no documents", DEFAULTS},
    {"", "!no documents", AS_TABLE},
};

SUITE_OF_CASES("input_table", cases)
