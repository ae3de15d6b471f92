const words = (list: string): ReadonlySet<string> => new Set(list.trim().split(/\s+/));

export const FUNCTIONS = words(`
  count sum avg min max bool_and bool_or every any_value array_agg string_agg mode percentile_cont percentile_disc
  stddev stddev_pop stddev_samp variance var_pop var_samp corr covar_pop covar_samp
  regr_slope regr_intercept regr_r2 regr_count

  row_number rank dense_rank percent_rank cume_dist ntile lag lead first_value last_value nth_value

  date date_trunc date_part date_bin extract age overlaps make_date make_time make_timestamp make_interval
  justify_days justify_hours justify_interval to_char to_date to_number generate_series

  lower upper initcap length char_length character_length btrim ltrim rtrim left right lpad rpad substr substring
  position strpos starts_with split_part replace translate reverse concat concat_ws format like_escape similar_to_escape
  regexp_like regexp_count regexp_match regexp_replace regexp_substr regexp_split_to_array

  unnest cardinality array_length array_position array_positions array_append array_prepend array_cat array_remove
  array_to_string string_to_array

  abs sign round trunc ceil ceiling floor div mod power pow sqrt cbrt exp ln log log10 width_bucket trim_scale
  num_nulls num_nonnulls
`);

/** `~~` is LIKE and `~~*` is ILIKE, as the parser spells them. */
export const OPERATORS = words("= <> < <= > >= + - * / % ^ || ~~ !~~ ~~* !~~* ~ !~ ~* !~* @> <@ &&");

/** As the parser spells them. `real` is left out, since it keeps only six digits of a sum. */
export const TYPES = words("text varchar bool int2 int4 int8 numeric float8 date time timestamp interval");

/**
 * The parse tree's nodes, each with the fields that may hold further nodes. A field that holds a node without its
 * kind's name is followed by that name. WITH is walked apart, for its scoping.
 */
export const NODES: ReadonlyMap<string, ReadonlyMap<string, string | undefined>> = new Map(
  Object.entries({
    SelectStmt: `distinctClause targetList fromClause whereClause groupClause havingClause
      windowClause valuesLists sortClause limitOffset limitCount larg:SelectStmt rarg:SelectStmt`,
    CommonTableExpr: "aliascolnames ctequery",
    RangeVar: "alias:Alias",
    RangeSubselect: "subquery alias:Alias",
    RangeFunction: "functions alias:Alias",
    JoinExpr: "larg rarg usingClause quals",
    Alias: "colnames",
    ResTarget: "val",
    ColumnRef: "fields",
    A_Star: "",
    A_Const: "ival:Integer fval:Float boolval:Boolean sval:String",
    A_Expr: "name lexpr rexpr",
    A_ArrayExpr: "elements",
    A_Indirection: "arg indirection",
    A_Indices: "lidx uidx",
    BoolExpr: "args",
    BooleanTest: "arg",
    NullTest: "arg",
    CaseExpr: "arg args defresult",
    CaseWhen: "expr result",
    CoalesceExpr: "args",
    MinMaxExpr: "args",
    RowExpr: "args",
    SubLink: "testexpr operName subselect",
    FuncCall: "funcname args agg_order agg_filter over:WindowDef",
    NamedArgExpr: "arg",
    WindowDef: "partitionClause orderClause startOffset endOffset",
    SortBy: "node",
    GroupingSet: "content",
    GroupingFunc: "args",
    TypeCast: "arg typeName:TypeName",
    TypeName: "names typmods arrayBounds",
    List: "items",
    String: "",
    Integer: "",
    Float: "",
    Boolean: "",
  }).map(([kind, fields]) => [
    kind,
    new Map([...words(fields)].map((field) => field.split(":") as [string, string | undefined])),
  ]),
);
