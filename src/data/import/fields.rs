//! What each import reads, and the headers under which other programs write it.

use crate::base::sheets::fields::{Field, Fields, comparable};

/// The fields of a private record. Nothing about their columns may stop an import.
pub const OF_RECORD: [&str; 7] = [
    "member_number",
    "phone",
    "home_place",
    "language",
    "offers",
    "refuses_offers",
    "stamps",
];

const DELIMITERS: &[char] = &[',', ';', '\t', '|', ' ', '，'];

pub const DINERS: Fields = Fields {
    all: &[
        Field {
            name: "handle",
            aliases: "username user_login login screen_name 用户名 用户名称 账号 帐号 帐户 账户 登录名 登入名称",
        },
        Field {
            name: "id",
            aliases: "uid user_id diner_id member_id customer_id account_id 用户id 会员id",
        },
        Field {
            name: "name",
            aliases: "nickname display_name full_name member_name customer_name 昵称 姓名 名字 会员姓名 会员名称 中文姓名",
        },
        Field {
            name: "first_name",
            aliases: "given_name fname 名",
        },
        Field {
            name: "last_name",
            aliases: "family_name surname lname 姓",
        },
        Field {
            name: "bio",
            aliases: "简介 个人简介",
        },
        Field {
            name: "email",
            aliases: "email_address user_email 邮箱 电子邮箱 电子邮件 邮箱地址 电邮 电邮地址 电子信箱",
        },
        Field {
            name: "password_hash",
            aliases: "password user_pass 密码",
        },
        Field {
            name: "is_valid",
            aliases: "is_active 是否有效",
        },
        Field {
            name: "is_invited",
            aliases: "",
        },
        Field {
            name: "joined_at",
            aliases: "create_date created_at date_joined joined join_date member_since user_registered optin_time 注册时间 注册日期 入会日期 加入日期 登记日期 创建时间",
        },
        Field {
            name: "member_number",
            aliases: "member_no member_num membership_number membership_no member_code card_number card_no loyalty_number 会员号 会员卡号 会员编号 卡号 会员号码",
        },
        Field {
            name: "phone",
            aliases: "mobile phone_number mobile_number mobile_phone telephone tel cell 手机 手机号 手机号码 电话 联系电话 电话号码 联络电话 手提电话 流动电话 行动电话",
        },
        Field {
            name: "home_place",
            aliases: "branch home_branch home_store store outlet restaurant 门店 所属门店 开卡门店 分店 所属分店 门市",
        },
        Field {
            name: "language",
            aliases: "preferred_language locale lang 语言",
        },
        Field {
            name: "offers",
            aliases: "accepts_email_marketing accepts_marketing email_marketing marketing_consent marketing_opt_in email_opt_in email_consent email_subscription_status email_subscriber_status marketing consent opt_in subscribed newsletter 同意营销 接受营销 接受推广 接收优惠 同意接收推广 是否订阅 订阅 同意推广 同意直接促销 同意接收优惠",
        },
        Field {
            name: "refuses_offers",
            aliases: "unsubscribed opted_out opt_out email_opt_out marketing_opt_out do_not_email do_not_contact 退订 已退订 拒收",
        },
        Field {
            name: "stamps",
            aliases: "stamp_count paper_stamps 印花 印花数 印章 印章数 集章数 集点",
        },
    ],
    needed: &[&["handle", "name", "first_name", "email"]],
    delimiters: DELIMITERS,
    sure_headers: &[],
    spelling: comparable,
};

pub const FOLLOWS: Fields = Fields {
    all: &[
        // `user_id` is whichever of the two the other column leaves.
        Field {
            name: "diner_id",
            aliases: "follower_id follower source 关注者 关注者id user_id",
        },
        Field {
            name: "follow_diner_id",
            aliases: "followee_id followee following_id followed_id leader_id target 被关注者 被关注者id user_id",
        },
        Field {
            name: "is_valid",
            aliases: "是否有效",
        },
        Field {
            name: "create_date",
            aliases: "created_at 关注时间 创建时间",
        },
        Field {
            name: "update_date",
            aliases: "updated_at 更新时间",
        },
    ],
    needed: &[&["diner_id"], &["follow_diner_id"]],
    delimiters: DELIMITERS,
    sure_headers: &[],
    spelling: comparable,
};
