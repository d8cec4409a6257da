package P {
    attribute y {
        attribute w;
    }

    attribute z;
    calc def F {
        in q;
        return r;
    }

    attribute x1 = y {
        attribute y;
    }

    attribute x2 = y + 1 {
        attribute y;
    }

    attribute x3 = y.{ in a; z } {
        attribute z;
    }

    attribute x4 = 1 as T {
        attribute def T;
    }

    attribute def T;
    attribute x5 [y] {
        attribute y;
    }

    attribute x6 = F(y) {
        calc def F {
            in q;
        }
    }

    attribute x7 = y.w {
        attribute y {
            attribute w;
        }
    }

    attribute q;
    attribute x8 = y->F { in a; q };
    part def A {
        attribute m;
    }

    part def B :> A {
        attribute :>> m;
    }

    part def C :> A, B {
        attribute n = m;
        attribute :>> m;
    }

    part def C2 :> A, B {
        attribute n = m;
    }

    part def C3 :> B, A {
        attribute n = m;
    }

    action a {
        attribute y;
        send y to y {
            attribute y;
        }

        accept y : A via y;
        if y {
            attribute y;
        }

        for y in y { }
        assign y := y {
            attribute y;
        }
    }

    state s {
        state u;
        attribute payload;
        transition first u accept payload : A if payload do send payload to receiver then u {
            state u;
        }
    }

    part v {
        variation part vp {
            variant part v1 {
                part w;
            }

            variant action v2;
        }

        attribute def AD {
            part pp;
            port po;
        }

        attribute aa {
            item ii;
        }
    }
}
